// Where the command line keeps a run's checkpoints, and how it finds them again.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { difference } from '../api/preparing.js';
import { messageOf } from '../engine/errors.js';
import { metadataOf, removeDrafts, writeNew, writeWhole } from './files.js';

/** A `checkpoint` is left by a signal, and is the user's. An `autosave` is taken while training, and is tidied away. */
const OURS = /\.(checkpoint|autosave)(-\d+)?\.safetensors$/;

/** @param {string} path */
const stemOf = (path) => path.replace(OURS, '').replace(/\.(safetensors|json)$/, '');

export class Checkpoints {
  /** The file that the run came from, once that is known. @type {string | undefined} */
  resumedFrom;
  /** @type {string | undefined} */
  autosave;
  #hasWarned = false;
  #stem;

  /** @param {string} near a file to name them after and put them beside */
  constructor(near) {
    this.#stem = stemOf(near);
  }

  /** The file that it came from, if that is the command line's own and of this kind. @param {string} kind */
  #origin(kind) {
    return this.resumedFrom?.match(OURS)?.[1] === kind ? this.resumedFrom : undefined;
  }

  /** @param {string} kind @param {string | undefined} path to replace @param {Uint8Array} bytes */
  #write(kind, path, bytes) {
    const beside = (/** @type {string} */ stem) =>
      writeNew((number) => `${stem}.${kind}${number}.safetensors`, bytes);
    try {
      if (!path) return beside(this.#stem);
      writeWhole(path, bytes);
      return path;
    } catch {
      // Hours of training should not be lost to a folder that cannot be written.
      const elsewhere = beside(join(tmpdir(), basename(this.#stem)));
      if (kind === 'autosave') console.error(`\nCheckpoints go to ${elsewhere}.`);
      return elsewhere;
    }
  }

  /** An autosave that was made for another output stays, since that run may yet be wanted. */
  get #ownAutosave() {
    const origin = this.#origin('autosave');
    return this.autosave ?? (origin && resolve(stemOf(origin)) === resolve(this.#stem) ? origin : undefined);
  }

  /** Training goes on if this fails. @param {Uint8Array} bytes */
  saveWhileTraining(bytes) {
    try {
      this.autosave = this.#write('autosave', this.#ownAutosave, bytes);
    } catch (error) {
      if (!this.#hasWarned) console.error(`\nNo checkpoint is being kept: ${messageOf(error)}.`);
      this.#hasWarned = true;
    }
  }

  /** Says where it went. @param {Uint8Array} bytes */
  saveOnStopping(bytes) {
    const path = this.#write('checkpoint', this.#origin('checkpoint'), bytes);
    this.tidy();
    return path;
  }

  tidy() {
    const path = this.#ownAutosave;
    if (!path) return;
    rmSync(path, { force: true });
    removeDrafts(path);
  }
}

/** @param {string} path */
function describe(path) {
  const { recipe, checkpoint } = (statSync(path, { throwIfNoEntry: false })?.size && metadataOf(path)) || {};
  return {
    path,
    recipe,
    stem: resolve(stemOf(path)),
    updates: Number(checkpoint?.match(/"updates":(\d+)/)?.[1] ?? 0),
  };
}

/** Those in this folder and beside `near`: first any that are named after it, and then the furthest on. @param {string | undefined} near */
export function listCheckpoints(near) {
  const folders = resolve(dirname(near ?? '.')) === resolve('.') ? ['.'] : ['.', dirname(near ?? '.')];
  return folders
    .flatMap((folder) =>
      readdirSync(folder).flatMap((name) => (OURS.test(name) ? describe(join(folder, name)) : [])),
    )
    .filter(({ recipe }) => recipe)
    .map((found) => ({ ...found, isNamed: near !== undefined && found.stem === resolve(stemOf(near)) }))
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || b.updates - a.updates);
}

/** A run that was stopped, resumed and then killed has an autosave beyond its checkpoint. @param {string} path */
export function furthestFrom(path) {
  const { recipe, updates } = describe(path);
  const [furthest] = OURS.test(path)
    ? listCheckpoints(path).filter((other) => other.isNamed && other.recipe === recipe)
    : [];
  return furthest?.updates > updates ? furthest.path : path;
}

/** The checkpoint of a recipe. @param {import('../api/index.js').Recipe} recipe @param {string} [out] */
export function findCheckpoint(recipe, out) {
  const reasons = [];
  for (const { path, recipe: saved = '' } of listCheckpoints(out)) {
    const reason = difference(JSON.parse(saved), recipe);
    if (!reason) return path;
    reasons.push(` (${path} does not fit: ${reason})`);
  }
  throw new Error(`found no checkpoint of this run${reasons[0] ?? ''}; name one with --resume FILE`);
}
