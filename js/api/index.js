// The package's JavaScript API, the same in Node and in a page. docs/api.md describes it.
import { dataFiles, presets, readShipped } from '#platform';
import { recipeJson } from '../engine/recipes.js';
import { withEngineForRun } from './engines.js';
import { Model } from './model.js';
import { openModel } from './open-models.js';
import { carryOut } from './training.js';

export { Model };

/** @import * as Engine from '../engine/wasm/simd/sdae.js' */
/** @import * as Types from './types.js' */

/** @typedef {Engine.Recipe} Recipe */
/** @typedef {Engine.Drawing} Drawing */
/** @typedef {Types.TrainOptions} TrainOptions */
/** @typedef {Types.Progress} Progress */
/** @typedef {Types.Result} Result */
/** @typedef {Types.ImageAnswer} ImageAnswer */
/** @typedef {Types.DrawingAnswer} DrawingAnswer */
/** @typedef {Types.SampleOptions} SampleOptions */
/** @typedef {Types.ImageFiles} ImageFiles */
/** @typedef {{ model: Model, result: Result, history: Engine.History }} Trained */

/** The run was stopped by its `signal`. */
export class Stopped extends Error {
  name = 'AbortError';

  /** @param {Uint8Array<ArrayBuffer> | undefined} checkpoint @param {unknown} cause */
  constructor(checkpoint, cause) {
    super('the training was stopped', { cause });
    /** What `resume` goes on from. There is none if training had not begun. */
    this.checkpoint = checkpoint;
  }
}

/** The loss or the weights blew up. */
export class Diverged extends Error {
  name = 'Diverged';

  /** @param {string} message @param {Model} model */
  constructor(message, model) {
    super(message);
    /** As it was where the stage's loss was lowest. */
    this.model = model;
  }
}

/** @param {Types.Bytes} bytes @param {string} what */
async function copyOf(bytes, what) {
  if (bytes instanceof Blob) return new Uint8Array(await bytes.arrayBuffer());
  if (bytes instanceof Uint8Array) return new Uint8Array(bytes);
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes.slice());
  throw new TypeError(`${what} must be a Uint8Array, an ArrayBuffer or a Blob`);
}

/**
 * Opens a model file or a checkpoint. With no file, it opens the digit reader that the page ships.
 * @param {Types.Bytes} [file]
 * @returns {Promise<Model>}
 */
export async function loadModel(file) {
  const bytes = file === undefined ? await readShipped('reader.safetensors') : await copyOf(file, 'a model');
  return new Model(bytes, JSON.parse(await openModel(bytes).recipe));
}

/** @param {Recipe | string} recipe or its JSON, or the name of a preset */
async function recipeText(recipe) {
  if (typeof recipe !== 'string') return recipeJson(recipe);
  if (!/^[\w-]+$/.test(recipe)) return recipe;
  const all = await presets();
  if (Object.hasOwn(all, recipe)) return all[recipe];
  throw new Error(`there is no preset "${recipe}" (${Object.keys(all).join(', ')})`);
}

/**
 * @param {Recipe | string | undefined} source
 * @param {TrainOptions} options
 * @returns {Promise<Trained>}
 */
async function run(
  source,
  { seed, threads, data, read, signal, onData, onProgress, onCheckpoint, resume, ...others },
) {
  for (const name in others) throw new TypeError(`there is no option "${name}"`);
  if (signal?.aborted) throw new Stopped(undefined, signal.reason);
  if (read && !data) throw new TypeError('the option read needs data');
  const recipe = source === undefined ? undefined : await recipeText(source);
  const files = data && (await dataFiles(data));
  const isFinder = typeof resume === 'function';
  const checkpoint = resume === undefined || isFinder ? undefined : await copyOf(resume, 'a checkpoint');
  /** @type {import('./training.js').Job['findCheckpoint']} */
  const findCheckpoint = isFinder
    ? async (filled) => {
        const found = await resume(filled);
        return found && copyOf(found, 'a checkpoint');
      }
    : undefined;
  const job = {
    recipe,
    seed,
    threads,
    files,
    read: read instanceof Object && !Array.isArray(read) ? { ...read } : read,
    checkpoint,
    findCheckpoint,
  };
  const end = await withEngineForRun((engine) =>
    carryOut(engine, job, { signal, onData, onProgress, onCheckpoint }),
  );
  if (end.isStopped) throw new Stopped(end.checkpoint, signal?.reason);
  const model = new Model(end.file, end.result.recipe);
  if (end.failure) throw new Diverged(end.failure, model);
  return { model, result: end.result, history: end.history };
}

/**
 * Carries a recipe out to its end. It rejects with `Stopped`, `Diverged`, or an `Error` that names the bad input.
 * @param {Recipe | string} recipe a recipe, its JSON, or the name of a preset
 * @param {TrainOptions} [options]
 * @returns {Promise<Trained>}
 */
export async function train(recipe, options = {}) {
  if (recipe === undefined) throw new TypeError('train needs a recipe or the name of a preset');
  return run(recipe, options);
}

/**
 * Goes on from a checkpoint. A run on your own data needs the same `data` and `read` again.
 * @param {Types.Bytes} checkpoint
 * @param {Omit<TrainOptions, 'resume' | 'seed'>} [options]
 * @returns {Promise<Trained>}
 */
export async function resume(checkpoint, options = {}) {
  if (checkpoint === undefined) throw new TypeError('resume needs a checkpoint');
  return run(undefined, { ...options, resume: checkpoint });
}
