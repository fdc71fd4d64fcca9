// Where the command line keeps the checkpoints of stopped runs, and how it finds them again.
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { loadModel } from '../api/index.js';
import { difference } from '../api/resuming.js';
import { readBytes, writeWhole } from './files.js';

const OURS = /\.checkpoint(-\d+)?\.safetensors$/;

/** A safetensors file starts with a 64-bit length, whose high bytes no text has. @param {string} path */
export function isBinary(path) {
  // A pipe can be read only once, so it is taken for a recipe.
  if (!statSync(path).isFile()) return false;
  const highBytes = readBytes(path).subarray(4, 8);
  return highBytes.length === 4 && highBytes.every((byte) => byte === 0);
}

/** Takes the first free name, also against runs that were stopped at the same moment. @param {string} stem */
function claimName(stem) {
  for (let number = 1; ; number++) {
    const path = `${stem}.checkpoint${number > 1 ? `-${number}` : ''}.safetensors`;
    try {
      writeFileSync(path, '', { flag: 'wx' });
      return path;
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
    }
  }
}

/** @param {string} stem @param {Uint8Array} bytes */
function writeNew(stem, bytes) {
  const path = claimName(stem);
  try {
    writeWhole(path, bytes);
    return path;
  } catch (error) {
    rmSync(path);
    throw error;
  }
}

/**
 * Saves a checkpoint and says where. The only file it replaces is the command line's own, which the run came from.
 * @param {Uint8Array} bytes
 * @param {{ near: string, resumedFrom?: string }} places `near` is a file to name it after and put it beside
 */
export function saveCheckpoint(bytes, { near, resumedFrom }) {
  const stem = near.replace(OURS, '').replace(/\.(safetensors|json)$/, '');
  try {
    if (!resumedFrom || !OURS.test(resumedFrom)) return writeNew(stem, bytes);
    writeWhole(resumedFrom, bytes);
    return resumedFrom;
  } catch {
    // Hours of training should not be lost to a folder that cannot be written.
    return writeNew(join(tmpdir(), basename(stem)), bytes);
  }
}

/** Those in this folder and beside `out`, newest first. @param {string | undefined} out */
export function listCheckpoints(out) {
  const paths = [...new Set(['.', dirname(out ?? '.')])].flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (OURS.test(name) ? join(folder, name) : [])),
  );
  return paths.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
}

/** The newest checkpoint of a recipe. @param {import('../api/index.js').Recipe} recipe @param {string} [out] */
export async function findCheckpoint(recipe, out) {
  const reasons = [];
  for (const path of listCheckpoints(out)) {
    const reason = await loadModel(readBytes(path)).then(
      (model) => difference(model.recipe, recipe),
      (error) => error.message,
    );
    if (!reason) return path;
    reasons.push(` (${path} does not fit: ${reason})`);
  }
  throw new Error(`found no checkpoint of this run${reasons[0] ?? ''}; name one with --resume FILE`);
}
