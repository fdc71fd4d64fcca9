// `#platform` in Node, where the engine runs in the caller's thread and loads when it is first needed.
import { openAsBlob, statSync } from 'node:fs';
import { dataName, listDataFiles, readBytes } from '../../cli/files.js';
import { createService } from '../service.js';

export const sharedService = async () => createService((await import('../../../scripts/engine.js')).host);

export const startService = async () => ({
  service: await sharedService(),
  /** @template {object} T @param {T} callbacks */
  share: (callbacks) => callbacks,
  close() {},
});

/** @param {string} path @param {string[]} all */
async function fromPath(path, all) {
  const name = dataName(path, all);
  return { name, content: statSync(path).isFile() ? await openAsBlob(path) : new Blob([readBytes(path)]) };
}

/** @param {(File | string)[]} data @returns {Promise<import('../service.js').DataFile[]>} */
export async function dataFiles(data) {
  if (!Array.isArray(data) || !data.every((entry) => typeof entry === 'string' || entry instanceof File))
    throw new TypeError('data must be a list of Files or paths');
  const paths = data.filter((entry) => typeof entry === 'string').flatMap(listDataFiles);
  const files = data
    .filter((entry) => entry instanceof File)
    .map((file) => ({ name: file.name, content: file }));
  return [...files, ...(await Promise.all(paths.map((path) => fromPath(path, paths))))];
}
