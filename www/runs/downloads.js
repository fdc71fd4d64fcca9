// Fetches each file once for all workers, and keeps count for the progress bar.
import { kindOf, messageOf, typed } from '../../js/engine/errors.js';
import { fetchWhole } from '../../js/engine/fetching.js';
import { progressed } from './changes.js';

/** @param {string} name @param {unknown} cause */
const downloadError = (name, cause) => typed('download', `Could not load ${name}: ${messageOf(cause)}.`);

/** @typedef {{ name: string, url: string, bytes?: number }} Asset */

/** @type {Map<string, Promise<Uint8Array<ArrayBuffer>>>} */
const files = new Map();
/** Addresses whose copy in the browser's cache may be bad. @type {Set<string>} */
const suspect = new Set();
/** @type {Map<string, { received: number, total: number, isOver: boolean }>} */
const transfers = new Map();

/** Bytes of the downloads now under way, or undefined if there are none. */
export function downloadProgress() {
  const all = [...transfers.values()];
  const total = all.reduce((sum, transfer) => sum + transfer.total, 0);
  // A server that unzips on the way delivers more bytes than the file has.
  const received = all.reduce((sum, transfer) => sum + Math.min(transfer.received, transfer.total), 0);
  return total > 0 ? { received, total } : undefined;
}

/** @param {Asset} asset */
async function transfer({ name, url, bytes = 0 }) {
  const count = { received: 0, total: bytes, isOver: false };
  transfers.set(url, count);
  /** @param {number} length */
  function onChunk(length) {
    count.received += length;
    progressed();
  }
  try {
    return await fetchWhole(url, { cache: suspect.has(url) ? 'reload' : 'default', onChunk });
  } catch (error) {
    forget({ name, url });
    throw downloadError(name, error);
  } finally {
    count.isOver = true;
    if ([...transfers.values()].every(({ isOver }) => isOver)) transfers.clear();
    progressed();
  }
}

/** @param {Asset} asset */
export function download(asset) {
  const file = files.get(asset.url) ?? transfer(asset);
  files.set(asset.url, file);
  return file;
}

/** Makes the next `download` go to the server. @param {Asset} asset */
function forget({ url }) {
  files.delete(url);
  suspect.add(url);
}

/**
 * Downloads files and hands them to `read`. If that refuses them, the error names them.
 * @template T
 * @param {Asset[]} assets
 * @param {(files: Uint8Array<ArrayBuffer>[]) => Promise<T>} read
 */
export async function readFiles(assets, read) {
  const contents = await Promise.all(assets.map(download));
  try {
    return await read(contents);
  } catch (error) {
    if (kindOf(error) === 'crash') throw error;
    assets.forEach(forget);
    throw downloadError(assets.map(({ name }) => name).join(' and '), error);
  }
}
