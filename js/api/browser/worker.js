// The engine's side of the API in a page. Vite turns the globs into the addresses of the package's files.
import { expose, proxy } from 'comlink';
import { loadEngine } from '../../engine/load.js';
import { startHelper } from '../../engine/start-helper.js';
import { createService } from '../service.js';
import { withoutHash } from '../shipped.js';

/** @type {Record<string, string>} */
const SHIPPED = import.meta.glob(
  ['../../../dist/assets/*.idx-*.gz', '../dist/assets/reader-????????.safetensors'],
  {
    query: '?url',
    import: 'default',
    eager: true,
    exhaustive: true,
  },
);
const PRESETS = import.meta.glob('../../../www/presets/*.json', {
  import: 'default',
  eager: true,
  exhaustive: true,
});

/** @param {string} path */
const nameOf = (path) => path.slice(path.lastIndexOf('/') + 1);

/** @param {string | URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${url}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {string} name */
async function readShipped(name) {
  const path = Object.keys(SHIPPED).find((path) => withoutHash(nameOf(path)) === name);
  if (!path) throw new Error(`${name} is missing from the package`);
  return download(SHIPPED[path]);
}

const presets = () =>
  Object.fromEntries(
    Object.entries(PRESETS).map(([path, recipe]) => [
      nameOf(path).replace(/\.json$/, ''),
      JSON.stringify(recipe),
    ]),
  );

// Unlike a timer, a message to oneself is not slowed in a hidden tab.
const turns = new MessageChannel();
/** @returns {Promise<void>} */
const breathe = () =>
  new Promise((resolve) => {
    turns.port1.onmessage = () => resolve();
    turns.port2.postMessage(null);
  });

expose({
  async start() {
    const cores = navigator.hardwareConcurrency;
    const service = createService({
      ...(await loadEngine(download, startHelper)),
      cores,
      readShipped,
      presets,
      breathe,
    });
    return proxy({ ...service, open: (/** @type {Uint8Array} */ file) => service.open(file).then(proxy) });
  },
});
