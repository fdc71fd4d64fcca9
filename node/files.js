// Reading and writing the user's files, with errors in plain words.
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';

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
