// The package's JavaScript API, the same in Node and in a page. docs/api.md describes it.
import { dataFiles, sharedService, startService } from '#platform';
import { recipeJson } from '../engine/recipes.js';

/** @import * as Engine from '../engine/wasm/simd/sdae.js' */
/** @import * as Types from './types.js' */

/** @typedef {Engine.Recipe} Recipe */
/** @typedef {Engine.Drawing} Drawing */
/** @typedef {Types.TrainOptions} TrainOptions */
/** @typedef {Types.Progress} Progress */
/** @typedef {Types.Result} Result */
/** @typedef {Types.ImageAnswer} ImageAnswer */
/** @typedef {Types.DrawingAnswer} DrawingAnswer */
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

/** A trained network. It comes from `train`, `resume` or `loadModel`. */
export class Model {
  #file;
  /** @type {Promise<import('./reader.js').Reader> | undefined} */
  #reader;

  /** @param {Uint8Array<ArrayBuffer>} file @param {Recipe} recipe */
  constructor(file, recipe) {
    this.#file = file;
    /** With its defaults filled in. */
    this.recipe = recipe;
  }

  #open() {
    this.#reader ??= sharedService().then((service) => service.open(this.#file));
    return this.#reader;
  }

  /**
   * @param {ArrayLike<number>[]} images each row after row, from 0 (background) to 255 (ink)
   * @returns {Promise<ImageAnswer[]>}
   */
  async classifyImages(images) {
    return (await this.#open()).images(images);
  }

  /**
   * Reads digits as the page's pad does.
   * @param {Drawing[]} drawings each a list of strokes, each a list of `[x, y]` with y down, in any unit
   * @returns {Promise<(DrawingAnswer | null)[]>} null for a blank or a single tap
   */
  async classifyDrawings(drawings) {
    return (await this.#open()).drawings(drawings);
  }

  /** The bytes of a safetensors file, in float32. @returns {Promise<Uint8Array<ArrayBuffer>>} */
  async save() {
    return (await this.#open()).save();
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
  const service = await sharedService();
  const bytes = file === undefined ? await service.shippedReader() : await copyOf(file, 'a model');
  return new Model(bytes, await service.modelRecipe(bytes));
}

/**
 * @param {string | undefined} recipe
 * @param {TrainOptions} options
 * @returns {Promise<Trained>}
 */
async function carryOut(
  recipe,
  { seed, threads, data, read, signal, onData, onProgress, resume, ...others },
) {
  for (const name in others) throw new TypeError(`there is no option "${name}"`);
  if (signal?.aborted) throw new Stopped(undefined, signal.reason);
  if (read && !data) throw new TypeError('the option read needs data');
  const files = data && (await dataFiles(data));
  const checkpoint =
    resume === undefined || typeof resume === 'function' ? undefined : await copyOf(resume, 'a checkpoint');
  const { service, share, close } = await startService();

  /** What the caller's callbacks threw, which ends the run. @type {unknown[]} */
  const thrown = [];
  // A worker's last progress can arrive after its result.
  let isOver = false;
  const stop = () => void service.stop();
  /** @template T @param {((value: T) => void) | undefined} callback */
  const guarded = (callback) => (/** @type {T} */ value) => {
    try {
      if (!isOver) callback?.(value);
    } catch (error) {
      thrown.push(error);
      stop();
    }
  };
  const hooks = {
    onData: guarded(onData),
    onProgress: guarded(onProgress),
    /** @param {Recipe} filled */
    async findCheckpoint(filled) {
      const found = typeof resume === 'function' ? await resume(filled) : undefined;
      return found && copyOf(found, 'a checkpoint');
    },
  };
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  try {
    const job = {
      recipe,
      seed,
      threads,
      files,
      read,
      checkpoint,
      seeksCheckpoint: typeof resume === 'function',
    };
    const end = await service.train(job, share(hooks));
    if (thrown.length > 0) throw thrown[0];
    if (end.isStopped) throw new Stopped(end.checkpoint, signal?.reason);
    const model = new Model(end.file, end.result.recipe);
    if (end.failure) throw new Diverged(end.failure, model);
    return { model, result: end.result, history: end.history };
  } finally {
    isOver = true;
    signal?.removeEventListener('abort', stop);
    close();
  }
}

/**
 * Carries a recipe out to its end. It rejects with `Stopped`, `Diverged`, or an `Error` that names the bad input.
 * @param {Recipe | string} recipe a recipe, its JSON, or the name of a preset
 * @param {TrainOptions} [options]
 * @returns {Promise<Trained>}
 */
export async function train(recipe, options = {}) {
  if (recipe === undefined) throw new TypeError('train needs a recipe or the name of a preset');
  return carryOut(typeof recipe === 'string' ? recipe : recipeJson(recipe), options);
}

/**
 * Goes on from a checkpoint. A run on your own data needs the same `data` and `read` again.
 * @param {Types.Bytes} checkpoint
 * @param {Omit<TrainOptions, 'resume' | 'seed'>} [options]
 * @returns {Promise<Trained>}
 */
export async function resume(checkpoint, options = {}) {
  if (checkpoint === undefined) throw new TypeError('resume needs a checkpoint');
  return carryOut(undefined, { ...options, resume: checkpoint });
}
