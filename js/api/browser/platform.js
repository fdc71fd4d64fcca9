// `#platform` in a page. Vite turns the globs into the addresses of the package's files.
import { withoutHash } from '../../engine/assets.js';
import { dataFile, webWorker } from '../../engine/connection.js';
import { messageOf, typed } from '../../engine/errors.js';
import { fetchWhole } from '../../engine/fetching.js';

/** @import * as Platform from '../node/platform.js' */

/** @type {Record<string, string>} */
const SHIPPED = import.meta.glob(
  ['../../../dist/assets/*.idx-*.gz', '../../../dist/assets/reader-????????.safetensors'],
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

export const cores = globalThis.navigator?.hardwareConcurrency || 1;
/** Without isolation a worker has one thread, so runs side by side need a worker each. */
export const hasWorkerForEachRun = true;

/** @type {typeof Platform.dial} */
export const dial = (receive, fail) =>
  webWorker(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }))(receive, fail);

/** @type {typeof Platform.readShipped} */
export async function readShipped(name) {
  const path = Object.keys(SHIPPED).find((path) => withoutHash(nameOf(path)) === name);
  if (!path) throw new Error(`${name} is missing from the package`);
  return fetchWhole(SHIPPED[path]).catch((cause) => {
    throw typed('download', `could not load ${name}: ${messageOf(cause)}`);
  });
}

/** @type {typeof Platform.presets} */
export const presets = () =>
  Object.fromEntries(
    Object.entries(PRESETS).map(([path, recipe]) => [
      nameOf(path).replace(/\.json$/, ''),
      JSON.stringify(recipe),
    ]),
  );

/** @type {typeof Platform.dataFiles} */
export async function dataFiles(data) {
  return Array.from(data, (file) => {
    if (file instanceof File) return dataFile(file);
    throw new TypeError('in a page, each entry of data must be a File');
  });
}
