// Finds and reads a user's files, with errors in plain words.
import { accessSync, constants, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { dataFile } from '../../engine/connection.js';

/** @type {Record<string, string>} */
const REASONS = {
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  ENOSPC: 'the disk is full',
  EFBIG: 'files cannot be so large here',
};

/** @template T @param {string} what @param {() => T} work */
export function explained(what, work) {
  try {
    return work();
  } catch (cause) {
    const { code = '', message } = /** @type {NodeJS.ErrnoException} */ (cause);
    throw new Error(`cannot ${what}: ${REASONS[code] ?? message}`, { cause });
  }
}

/** Hidden files, and the recipes and models that may be kept beside the data. The importer judges the rest. */
const NOT_DATA = /^\.|\.(json|safetensors|part)$/;

/** A file itself, or those in a folder that may be data. @param {string} path */
export const listDataFiles = (path) =>
  explained(`read ${path}`, () => {
    accessSync(path, constants.R_OK);
    if (!statSync(path).isDirectory()) return [path];
    const names = readdirSync(path).filter((name) => !NOT_DATA.test(name));
    const files = names
      .sort()
      .map((name) => join(path, name))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
    if (files.length === 0) throw new Error('the folder has no IDX or CSV files');
    return files;
  });

/**
 * The importer tells training files from test files by name, so a folder's name counts only where it has to.
 * @param {string} path
 * @param {string[]} all the paths of the data set
 */
export function dataName(path, all) {
  const isShared = all.filter((other) => basename(other) === basename(path)).length > 1;
  return isShared ? `${basename(dirname(resolve(path)))}/${basename(path)}` : basename(path);
}

/** @param {string} path @param {string[]} all @returns {Promise<import('../../engine/connection.js').DataFile>} */
async function fromPath(path, all) {
  const [name, stats] = [dataName(path, all), statSync(path)];
  // A pipe can be read only once.
  if (!stats.isFile()) return dataFile(new File([await readFile(path)], name));
  return { name, size: stats.size, read: () => readFile(path) };
}

/** @param {(File | string)[]} data */
export async function dataFiles(data) {
  if (!Array.isArray(data) || !data.every((entry) => typeof entry === 'string' || entry instanceof File))
    throw new TypeError('data must be a list of Files or paths');
  const paths = data.filter((entry) => typeof entry === 'string').flatMap(listDataFiles);
  const files = data.filter((entry) => entry instanceof File).map(dataFile);
  return [...files, ...(await Promise.all(paths.map((path) => fromPath(path, paths))))];
}
