// `#platform` in a page.
import { withoutHash } from '../../engine/assets.js';
import { webWorker } from '../../engine/connection.js';
import { messageOf, typed } from '../../engine/errors.js';
import { fetchWhole } from '../../engine/fetching.js';
import { dataFile } from '../../engine/reading.js';

/** @import * as Platform from '../node/platform.js' */
/** @import { Catalogue } from './catalogue.js' */

/** @type {Promise<Catalogue> | undefined} */
let listing;

function catalogue() {
  listing ??= new Promise((resolve, reject) => {
    const worker = new Worker(new URL('./catalogue.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => {
      worker.terminate();
      resolve(data);
    };
    worker.onerror = () => {
      listing = undefined;
      reject(typed('download', 'could not load the list of the package’s files'));
    };
  });
  return listing;
}

export const cores = globalThis.navigator?.hardwareConcurrency || 1;
/** Without isolation a worker has one thread, so runs side by side need a worker each. */
export const hasWorkerForEachRun = true;

/** @type {typeof Platform.dial} */
export const dial = (receive, fail) =>
  webWorker(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }))(receive, fail);

/** @type {typeof Platform.dialReader} */
export const dialReader = (receive, fail) =>
  webWorker(new Worker(new URL('./reader.js', import.meta.url), { type: 'module' }))(receive, fail);

/** @type {typeof Platform.readShipped} */
export async function readShipped(name) {
  const { urls } = await catalogue();
  const file = Object.keys(urls).find((file) => withoutHash(file) === name);
  if (!file) throw new Error(`${name} is missing from the package`);
  return fetchWhole(urls[file]).catch((cause) => {
    throw typed('download', `could not load ${name}: ${messageOf(cause)}`);
  });
}

/** @type {typeof Platform.presets} */
export const presets = async () =>
  Object.fromEntries(
    Object.entries((await catalogue()).presets).map(([file, json]) => [file.replace(/\.json$/, ''), json]),
  );

/** @type {typeof Platform.dataFiles} */
export async function dataFiles(data) {
  return Array.from(data, (file) => {
    if (file instanceof File) return dataFile(file);
    throw new TypeError('in a page, each entry of data must be a File');
  });
}
