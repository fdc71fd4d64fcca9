// Where a finished model goes, without destroying anything else and without being lost itself.
import { closeSync, existsSync, mkdtempSync, openSync, statSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { messageOf } from '../engine/errors.js';
import { checkWritable, metadataOf, writeNew, writeWhole } from './files.js';
import { quoted } from './quoting.js';

/** Only a model, or an empty file, may be replaced. @param {string} out */
function checkReplaceable(out) {
  const stats = statSync(out, { throwIfNoEntry: false });
  if (stats?.isFile() === false) throw new Error(`cannot write ${out}: it is not a plain file`);
  if (!stats?.size) return;
  const { recipe, checkpoint } = metadataOf(out) ?? {};
  if (checkpoint || !recipe)
    throw new Error(
      `--out would replace ${out}, which is ${checkpoint ? 'a checkpoint' : 'not a model'}: remove it, or choose another name`,
    );
}

/** @param {string} out */
export function checkOut(out) {
  if (out === '') throw new Error('--out needs a file name');
  checkReplaceable(out);
  checkWritable(out);
}

/** For where files cannot be large enough: each piece is as long as the system allows. @param {string} out @param {Uint8Array} bytes */
function writeInPieces(out, bytes) {
  const folder = mkdtempSync(join(tmpdir(), 'sdae-lab-model-'));
  for (let [piece, written] = [0, 0]; written < bytes.length; piece++) {
    const file = openSync(join(folder, `${piece}`.padStart(7, '0')), 'wx');
    written += writeSync(file, bytes, written);
    closeSync(file);
  }
  return `in pieces. To join them: cat ${quoted(folder)}/* > ${quoted(out)}`;
}

/** If `out` fails, this says where the model went instead, and throws. @param {string} out @param {Uint8Array} bytes */
export function saveModel(out, bytes) {
  try {
    checkReplaceable(out);
    writeWhole(out, bytes);
  } catch (error) {
    const name = basename(out, '.safetensors');
    const rescues = [
      ...['.', tmpdir()].map(
        (folder) => () =>
          `as ${writeNew((number) => join(folder, `${name}.rescued${number}.safetensors`), bytes)}`,
      ),
      () => writeInPieces(out, bytes),
    ];
    for (const rescue of rescues) {
      const place = attempt(rescue);
      if (place) throw new Error(`${messageOf(error)}. The model is kept ${place}`);
    }
    throw error;
  }
}

/** @param {() => string} write */
function attempt(write) {
  try {
    return write();
  } catch {
    return undefined;
  }
}

/** A failed run must not replace a good file, so its weights go beside it. @param {string} out @param {Uint8Array} bytes */
export function saveDiverged(out, bytes) {
  let path = out;
  while (existsSync(path)) path += '.diverged';
  saveModel(path, bytes);
  return path;
}
