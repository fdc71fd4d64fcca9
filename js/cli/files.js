// Reading and writing the user's files, with errors in plain words.
import {
  accessSync,
  constants,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** @type {Record<string, string>} */
const REASONS = {
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  ENOSPC: 'the disk is full',
};

/** @template T @param {string} what @param {() => T} work */
function explained(what, work) {
  try {
    return work();
  } catch (cause) {
    const { code = '', message } = /** @type {NodeJS.ErrnoException} */ (cause);
    throw new Error(`cannot ${what}: ${REASONS[code] ?? message}`, { cause });
  }
}

/** @param {string} path */
export const readBytes = (path) => explained(`read ${path}`, () => readFileSync(path));

/** UTF-8, with or without a byte-order mark. @param {string} path */
export const readText = (path) => new TextDecoder().decode(readBytes(path));

/** Hidden files, and the recipes and models that may be kept beside the data. The importer judges the rest. */
const NOT_DATA = /^\.|\.(json|safetensors)$/;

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

/** @param {string} path */
const draftOf = (path) => `${path}.${process.pid}.part`;

/** Fails now, and not after the training, if `path` cannot be written. @param {string} path */
export const checkWritable = (path) =>
  explained(`write ${path}`, () => {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
      throw new Error('it is not a plain file');
    writeFileSync(draftOf(path), '');
    rmSync(draftOf(path));
  });

/** The file is either all new or as it was. @param {string} path @param {Uint8Array} bytes */
export const writeWhole = (path, bytes) =>
  explained(`write ${path}`, () => {
    try {
      writeFileSync(draftOf(path), bytes, { flush: true });
      renameSync(draftOf(path), path);
    } finally {
      rmSync(draftOf(path), { force: true });
    }
  });
