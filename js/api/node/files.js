// Finds and reads a user's files, with errors in plain words.
import { accessSync, constants, readdirSync, realpathSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join, relative, resolve, sep } from 'node:path';

/** @import { DataFile } from '../../engine/reading.js' */

/** @type {Record<string, string>} */
const REASONS = {
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  ENOSPC: 'the disk is full',
  EFBIG: 'files cannot be so large here',
};

/** @param {unknown} cause */
export function reasonFor(cause) {
  const { code = '', message } = /** @type {NodeJS.ErrnoException} */ (cause);
  return REASONS[code] ?? message;
}

/** @template T @param {string} what @param {() => T} work */
export function explained(what, work) {
  try {
    return work();
  } catch (cause) {
    throw new Error(`cannot ${what}: ${reasonFor(cause)}`, { cause });
  }
}

/** Hidden files, and the recipes and models that may be kept beside the data. The importer judges the rest. */
const NOT_DATA = /^\.|\.(json|safetensors|part)$/;

/** A link that leads back up is not followed. @param {string} folder @param {string[]} above @returns {string[]} */
function filesUnder(folder, above = []) {
  const real = realpathSync(folder);
  if (above.includes(real)) return [];
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !NOT_DATA.test(name));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    const kind = entry.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry;
    if (kind?.isDirectory()) return entry.name === 'lost+found' ? [] : filesUnder(path, [...above, real]);
    return kind?.isFile() ? [path] : [];
  });
}

/** A file itself, or those under a folder that may be data. @param {string} path */
export const listDataFiles = (path) =>
  explained(`read ${path}`, () => {
    accessSync(path, constants.R_OK);
    if (!statSync(path).isDirectory()) return [path];
    const files = filesUnder(path).sort();
    if (files.length === 0) throw new Error('the folder has no pictures, arrays or tables');
    return files;
  });

/**
 * Each file, with the name that the importer knows it by. Under a folder, that is what a page would call it. A file that
 * is given by itself has its folder's name too if that may be its class, or tells it from a namesake.
 * @param {string[]} paths
 */
export function namedFiles(paths) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const path of paths) counts.set(basename(path), (counts.get(basename(path)) ?? 0) + 1);
  return paths.flatMap((given) => {
    const files = listDataFiles(given);
    const isBare = files[0] === given && counts.get(basename(given)) === 1 && !/\.(png|jpe?g)$/i.test(given);
    const root = files[0] === given && !isBare ? resolve(given, '../..') : resolve(given, '..');
    return files.map((path) => ({ path, name: relative(root, path).replaceAll(sep, '/') }));
  });
}

/** @param {(File | string)[]} data @returns {Promise<DataFile[]>} */
export async function dataFiles(data) {
  if (!Array.isArray(data) || !data.every((entry) => typeof entry === 'string' || entry instanceof File))
    throw new TypeError('data must be a list of Files or paths');
  const files = [];
  for (const file of data.filter((entry) => entry instanceof File))
    files.push({ name: file.name, source: new Uint8Array(await file.arrayBuffer()) });
  for (const { name, path } of namedFiles(data.filter((entry) => typeof entry === 'string'))) {
    // A pipe can be read only once.
    files.push({ name, source: statSync(path).isFile() ? resolve(path) : await readFile(path) });
  }
  return files;
}
