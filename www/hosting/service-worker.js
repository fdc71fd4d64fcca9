// Keeps the site's files for offline visits, and adds the headers that a static host cannot.
// Every file but the page has a hash in its name, so files of two deployments can share the cache and never mix.
import { registerRoute } from 'workbox-routing';
import { CacheFirst, NetworkOnly } from 'workbox-strategies';
import { withoutHash } from '../../js/engine/assets.js';
import { POLICY } from './policy.js';

/**
 * One deployment, as the build describes it.
 * @typedef {object} Site
 * @property {string} html the page
 * @property {Record<string, string[]>} hashes by path, the SHA-256 of each form in which a file may arrive
 * @property {string[]} workerScripts the page cannot see these being fetched
 */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// @ts-expect-error The build fills this in.
const site = /** @type {Site} */ (SITE);
const { scope } = worker.registration;
/** Sites under other paths of this origin have caches of their own. */
const cacheName = `sdae-lab ${scope}`;
const PATIENCE_SECONDS = 3;

/** @param {string} url */
const pathOf = (url) => url.replace(scope, '').replace(/[?#].*/s, '');
/** @param {string} url */
const isPage = (url) => ['', 'index.html'].includes(pathOf(url));

/** Whether the host gave no answer when the page was last asked for. */
let isHostSilent = false;
/** Addresses whose copy in the browser's own cache is bad. @type {Set<string>} */
const suspect = new Set();

/** Isolation allows threads. The policy is repeated because a <meta> tag does not bind workers. @param {Response} response */
function withHeaders({ body, status, headers: given }) {
  const headers = new Headers(given);
  headers.set('Cross-Origin-Opener-Policy', 'same-origin');
  headers.set('Cross-Origin-Embedder-Policy', 'require-corp');
  headers.append('Content-Security-Policy', POLICY);
  return new Response(body, { status, headers });
}

/** @param {string} url @param {Response} response */
async function isIntact(url, response) {
  const digest = await crypto.subtle.digest('SHA-256', await response.clone().arrayBuffer());
  return site.hashes[pathOf(url)]?.includes(btoa(String.fromCharCode(...new Uint8Array(digest))));
}

const pages = new NetworkOnly({
  networkTimeoutSeconds: PATIENCE_SECONDS,
  plugins: [
    {
      // A page from the browser's own cache could name files that are gone.
      requestWillFetch: async ({ request }) =>
        new Request(request.url, { cache: 'no-cache', redirect: 'manual' }),
      async fetchDidSucceed({ response }) {
        if (response.status >= 500) throw new Error('The host is down.');
        // Something else may be served here by now, as often happens on localhost.
        const isOurs = (await response.clone().text()).includes('Autoencoder Lab');
        isHostSilent = false;
        return isOurs ? withHeaders(response) : response;
      },
      async handlerDidError() {
        isHostSilent = true;
        return withHeaders(new Response(site.html, { headers: { 'Content-Type': 'text/html' } }));
      },
    },
  ],
});

const assets = new CacheFirst({
  cacheName,
  matchOptions: { ignoreVary: true },
  plugins: [
    {
      async requestWillFetch({ request }) {
        if (suspect.delete(request.url)) return new Request(request, { cache: 'reload' });
        // The page falls back on a build that it has, so it should not wait long for a faster one.
        if (isHostSilent && request.url.includes('.wasm'))
          return new Request(request, { signal: AbortSignal.timeout(1000 * PATIENCE_SECONDS) });
        return request;
      },
      async fetchDidSucceed({ response }) {
        isHostSilent = false;
        return response;
      },
      async cacheWillUpdate({ request, response }) {
        if (await isIntact(request.url, response).catch(() => false)) return response;
        suspect.add(request.url);
        return null;
      },
      // Any error but the network's is a broken cache, which must not take the site with it.
      handlerDidError: async ({ request, error }) =>
        error.name === 'no-response' ? undefined : fetch(request),
      handlerWillRespond: async ({ response }) => withHeaders(response),
    },
  ],
});

/** By address, settles when the last request for a file has been dealt with. @type {Map<string, Promise<void>>} */
const handled = new Map();

/** @param {{ event: ExtendableEvent, request: Request }} options */
function fetchAsset(options) {
  const [response, done] = assets.handleAll(options);
  handled.set(options.request.url, done);
  return response;
}

/** Puts a file in the cache unless it is there. @param {ExtendableEvent} event @param {string} path @param {RequestCache} cache */
function keep(event, path, cache) {
  const request = new Request(scope + path, { cache });
  async function fill() {
    if (await caches.match(request, { cacheName, ignoreVary: true })) return;
    const [response, stored] = assets.handleAll({ event, request });
    await Promise.all([response.catch(() => {}), stored]);
  }
  const done = Promise.resolve(handled.get(request.url)).then(fill, fill);
  handled.set(request.url, done);
  return done;
}

async function keptPaths() {
  const requests = await (await caches.open(cacheName)).keys();
  return requests.map(({ url }) => pathOf(url));
}

/** An update takes over only once it can do offline all that the last deployment could. @param {ExtendableEvent} event */
async function install(event) {
  const used = (await keptPaths()).map(withoutHash);
  const isSuccessor = (/** @type {string} */ path) =>
    used.length > 0 && (/\.(js|css|svg)$/.test(path) || used.includes(withoutHash(path)));
  const wanted = [...new Set([...site.workerScripts, ...Object.keys(site.hashes).filter(isSuccessor)])];
  await Promise.all(wanted.map((path) => keep(event, path, 'default')));
  const kept = await keptPaths();
  if (!wanted.every((path) => kept.includes(path))) throw new Error('A file did not arrive whole.');
  await worker.skipWaiting();
}

/** Drops the files of earlier deployments, unless another tab may be running one, or a later one is arriving. */
async function tidy() {
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  const { installing, waiting } = worker.registration;
  if (tabs.filter(({ url }) => isPage(url)).length > 1 || installing || waiting) return;
  const cache = await caches.open(cacheName);
  const old = (await keptPaths()).filter((path) => !site.hashes[path]);
  await Promise.all(old.map((path) => cache.delete(scope + path, { ignoreVary: true })));
}

/** What every view needs to open, and to train on the first 10,000 digits. The small files come first. The lessons' own
 * models are left out: they only let a precomputed figure be touched. */
const REST = [
  /\.(js|css|svg|webp)$|\.json-[^.]*\.gz$/,
  /\/(train-0|test)-/,
  /\/(reader|plain|denoiser)-.*\.safetensors$/,
];
/** @type {Promise<void> | undefined} */
let fetchingRest;

/** One file at a time, so that the page is not kept waiting. @param {ExtendableEvent} event @param {string} build */
async function keepRest(event, build) {
  const hasWasm = (await keptPaths()).some(
    (path) => site.hashes[path] && /-(simd|relaxed).*\.wasm/.test(path),
  );
  const all = Object.keys(site.hashes);
  const wasm = all.filter((path) => !hasWasm && withoutHash(path) === `assets/sdae-${build}.wasm.gz`);
  const [code, ...data] = REST.map((pattern) => all.filter((path) => pattern.test(path)));
  for (const path of [code, wasm, data].flat(2)) await keep(event, path, 'default');
}

/** Keeps what a page has used. The browser's own cache has it, so nothing is downloaded again. @param {ExtendableMessageEvent} event */
async function adopt(event) {
  /** @type {{ entry: string, urls: string[], build?: string }} */
  const { entry, urls, build } = event.data;
  const paths = urls.map(pathOf).filter((path) => site.hashes[path]);
  try {
    await Promise.all(paths.map((path) => keep(event, path, 'force-cache')));
    if (site.hashes[pathOf(entry)]) await tidy();
    if (!build) return;
    fetchingRest ??= keepRest(event, build).finally(() => {
      fetchingRest = undefined;
    });
    await fetchingRest;
  } catch {
    event.source?.postMessage('Storage is full.');
  }
}

registerRoute(({ request }) => request.mode === 'navigate' && isPage(request.url), pages);
registerRoute(({ request }) => pathOf(request.url).startsWith('assets/'), fetchAsset);
worker.addEventListener('install', (event) => event.waitUntil(install(event)));
worker.addEventListener('activate', (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener('message', (event) => event.waitUntil(adopt(event)));
