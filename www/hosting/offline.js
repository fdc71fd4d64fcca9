// Starts the service worker, and tells it which files this page has used, since it misses those fetched before it
// takes control. The page is never reloaded: the headers that allow threads come with the next visit.
import { relaxedSimd } from 'wasm-feature-detect';
import { fetchedChannel } from './fetched.js';

const sayUnavailable = () => document.querySelector('#no-offline')?.removeAttribute('hidden');

async function start() {
  /** @type {Set<string>} */
  const used = new Set();
  /** @type {ServiceWorkerRegistration | undefined} */
  let registration;
  /** Once the first view works: the kind of wasm with which every other view is to be kept. @type {string | undefined} */
  let wanted;
  /** @param {string[]} urls @param {string} [build] asks for the rest of the site too */
  function report(urls, build) {
    for (const url of urls) used.add(url);
    registration?.active?.postMessage({ entry: import.meta.url, urls, build });
  }

  const { serviceWorker } = navigator;
  serviceWorker.onmessage = sayUnavailable;
  async function askForRest() {
    wanted = (await relaxedSimd()) ? 'relaxed' : 'simd';
    report([...used], wanted);
  }
  addEventListener('lull', askForRest);
  fetchedChannel().onmessage = ({ data }) => report([data]);
  new PerformanceObserver((list) => report(list.getEntries().map(({ name }) => name))).observe({
    type: 'resource',
    buffered: true,
  });

  /** Firefox can lose a message that is sent on `controllerchange`. @param {ServiceWorker | null} worker */
  const watch = (worker) =>
    worker?.addEventListener('statechange', () => {
      if (worker.state === 'activated') report([...used], wanted);
      if (worker.state === 'redundant' && !registration?.active) sayUnavailable();
    });

  registration = await serviceWorker.register('./sw.js');
  registration.onupdatefound = () => watch(registration?.installing ?? null);
  watch(registration.installing ?? registration.waiting ?? registration.active);
  report([...used], wanted);
}

// Plain http://, some private windows and some frames have no service worker.
if (import.meta.env.PROD) start().catch(sayUnavailable);
