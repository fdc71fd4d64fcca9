// Fetches each file once for all workers, and keeps count for the progress bar.
import { progressed } from './changes.js';

/** A file that did not arrive whole. Trying again may help. */
export class DownloadError extends Error {
  /** @param {string} name @param {unknown} cause */
  constructor(name, cause) {
    super(`Could not load ${name}: ${cause instanceof Error ? cause.message : cause}.`);
  }
}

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
  try {
    const response = await fetch(url, { cache: suspect.has(url) ? 'reload' : 'default' });
    if (response.status === 404) throw new Error('it is not on the server. If the site was updated, reload');
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, next) {
        count.received += chunk.length;
        next.enqueue(chunk);
        progressed();
      },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
  } catch (error) {
    forget({ name, url });
    throw new DownloadError(name, error);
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
    assets.forEach(forget);
    throw new DownloadError(assets.map(({ name }) => name).join(' and '), error);
  }
}
