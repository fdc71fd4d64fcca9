// What a first visit costs in time and bytes, in Chromium.
import { median, megabytes } from './figures.js';
import { firstVisit } from './first-visit.js';

const LINK = { bytesPerSecond: 10e6 / 8, roundTripMs: 40 };

/** Runs in the page: notes when the picture shows, and when it follows a change of the damage, which needs what the pen does. */
function watchLanding() {
  /** @type {Record<string, number>} */
  const times = {};
  navigator.serviceWorker.addEventListener('controllerchange', () => {
    times.controlled = performance.now();
  });
  const errors = () =>
    [...document.querySelectorAll('[data-testid=restoring-error]')].map(({ textContent }) => textContent);
  /** @type {string[]} */
  let first = [];
  const landed = new Promise((resolve) =>
    new MutationObserver(() => {
      if (!times.shown && document.querySelector('.precomputed')) {
        [times.shown, first] = [performance.now(), errors()];
        Object.assign(/** @type {Element} */ (document.querySelector('input[type=range]')), {
          value: '5',
        }).dispatchEvent(new Event('input'));
      }
      const isRead = /\d/.test(document.querySelector('[data-testid=prediction]')?.textContent ?? '');
      if (times.shown && isRead && errors().every((error, arm) => error !== first[arm]))
        resolve({ ...times, alive: performance.now() });
    }).observe(document, { characterData: true, childList: true, subtree: true }),
  );
  Object.assign(window, { landed });
}

/** @param {import('./flags.js').Options} options */
export async function run({ rounds = 5 }) {
  /** @type {Record<string, number>[]} */
  const visits = [];
  while (visits.length < rounds) {
    const visit = await firstVisit(async (page, host) => {
      host.link = LINK;
      await page.addInitScript(watchLanding);
      await page.goto(host.url);
      return { ...(await page.evaluate(() => Reflect.get(window, 'landed'))), bytes: host.bytesSent };
    });
    visits.push(visit);
  }
  /** @param {string} name @param {string} key @param {(value: number) => string} format */
  function print(name, key, format) {
    const values = visits.map((visit) => visit[key]);
    console.log(`| ${name} | ${format(median(values))} | ${format(Math.max(...values))} |`);
  }
  /** @param {number} milliseconds */
  const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(2)} s`;
  console.log(`| at 10 Mbit/s and ${LINK.roundTripMs} ms | median of ${rounds} | worst |\n|---|---|---|`);
  print('the picture shows', 'shown', seconds);
  print('service worker in control', 'controlled', seconds);
  print('it follows the pen', 'alive', seconds);
  print('sent by then', 'bytes', (bytes) => megabytes(bytes, 2));
}
