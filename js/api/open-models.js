// A model is its file. The engine holds only those used last, so its memory is flat whether or not anyone disposes.
import { newId } from '../engine/connection.js';
import { blame } from '../engine/errors.js';
import { sharedEngine } from './engines.js';

/** @import { Connection } from '../engine/connection.js' */

const [MAX_MODELS, MAX_BYTES] = [16, 32e6];

/** By file, the least recently used first. @type {Map<Uint8Array, { engine: Connection, id: number, recipe: Promise<string> }>} */
const open = new Map();

/** @param {Uint8Array} file */
export function closeModel(file) {
  const { engine, id = 0 } = open.get(file) ?? {};
  engine?.close(id);
  open.delete(file);
}

/** The engine takes calls in order, so one that is made at once finds the model open. @param {Uint8Array} file */
export function openModel(file) {
  const [engine, known, id] = [sharedEngine(), open.get(file), newId()];
  const model =
    known?.engine === engine
      ? known
      : { engine, id, recipe: engine.call('openModel', id, file).catch(blame('the model')) };
  if (model !== known) model.recipe.catch(() => open.get(file) === model && closeModel(file));
  open.delete(file);
  let bytes = file.length;
  for (const [index, other] of [...open.keys()].reverse().entries()) {
    bytes += other.length;
    if (bytes > MAX_BYTES || index + 1 >= MAX_MODELS) closeModel(other);
  }
  open.set(file, model);
  return model;
}
