// Reading and writing the user's files.
import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { explained } from '../api/node/files.js';

/** No header of ours is as long, since a recipe is at most 1 MB and a history a few. */
const MAX_HEADER_BYTES = 100e6;

/** @param {string} path */
export const readBytes = (path) => explained(`read ${path}`, () => readFileSync(path));

/** UTF-8, with or without a byte-order mark. @param {string} path */
export const readText = (path) => new TextDecoder().decode(readBytes(path));

/** @param {string} path @param {number} count */
function readStart(path, count) {
  const [file, bytes] = [explained(`read ${path}`, () => openSync(path, 'r')), Buffer.alloc(count)];
  try {
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

/**
 * What a file says of itself if it is safetensors, which starts with a 64-bit length that no text has.
 * @param {string} path @returns {{ recipe?: string, checkpoint?: string } | undefined}
 */
export function metadataOf(path) {
  // A pipe can be read only once, so it is left alone.
  const start = statSync(path).isFile() ? readStart(path, 8) : Buffer.alloc(0);
  if (start.length < 8 || start.readBigUInt64LE() > MAX_HEADER_BYTES) return undefined;
  try {
    return JSON.parse(readStart(path, 8 + start.readUInt32LE()).toString('utf8', 8)).__metadata__ ?? {};
  } catch {
    return {};
  }
}

/** Where a link leads, even if nothing is there yet. @param {string} path @returns {string} */
function followed(path) {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followed(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/** @param {number} pid */
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code !== 'ESRCH';
  }
}

/** Removes what killed processes left half written in place of this file. @param {string} path */
export function removeDrafts(path) {
  for (const name of readdirSync(dirname(path))) {
    const [, of, pid] = name.match(/^(.*)\.(\d{1,9})\.part$/s) ?? [];
    if (of === basename(path) && !isAlive(Number(pid))) rmSync(join(dirname(path), name), { force: true });
  }
}

/** Hands `use` a finished copy beside the file that `path` leads to. @param {string} path @param {Uint8Array} bytes @param {(draft: string, target: string) => void} use */
const withDraft = (path, bytes, use) =>
  explained(`write ${path}`, () => {
    const target = followed(path);
    const draft = `${target}.${process.pid}.part`;
    try {
      writeFileSync(draft, bytes, { flush: true });
      use(draft, target);
      removeDrafts(target);
    } finally {
      rmSync(draft, { force: true });
    }
  });

/** Fails now, and not after the training, if `path` cannot be written. @param {string} path */
export const checkWritable = (path) => withDraft(path, new Uint8Array(), () => {});

/** The file is either all new or as it was. @param {string} path @param {Uint8Array} bytes */
export const writeWhole = (path, bytes) => withDraft(path, bytes, renameSync);

/**
 * Writes to the first free name, also against other runs that look for one at the same moment.
 * @param {(suffix: string) => string} name given '', '-2', '-3', …
 * @param {Uint8Array} bytes
 */
export function writeNew(name, bytes) {
  let path = '';
  withDraft(name(''), bytes, (draft) => {
    for (let number = 1; ; number++) {
      path = name(number > 1 ? `-${number}` : '');
      try {
        writeFileSync(path, '', { flag: 'wx' });
        return renameSync(draft, path);
      } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
      }
    }
  });
  return path;
}
