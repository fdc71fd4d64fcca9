// Takes a run from its recipe or checkpoint to its end.
import { fingerprintIn } from '../engine/fingerprint.js';
import { recipeJson, withValue } from '../engine/recipes.js';
import { readMnist, readOwn } from './datasets.js';
import { at } from './reader.js';
import { difference, prepareToResume } from './resuming.js';

/** @import { Dataset, ImportOptions, Model, Outline, Progress, Recipe, Run, DataSummary } from '../engine/wasm/simd/sdae.js' */
/** @import { DataFile, Host } from './service.js' */

/** How long other work, and a request to stop, may have to wait. */
const SLICE_MS = 50;

/**
 * @typedef {object} Job
 * @property {string} [recipe] JSON; by default the checkpoint's
 * @property {number} [seed]
 * @property {number} [threads]
 * @property {DataFile[]} [files]
 * @property {ImportOptions} [read]
 * @property {Uint8Array} [checkpoint]
 * @property {boolean} [seeksCheckpoint] whether `findCheckpoint` may give one
 * @property {Model} [from] a model whose pre-training is taken over
 *
 * @typedef {object} Hooks
 * @property {AbortSignal} [signal]
 * @property {(summary: DataSummary) => void} [onData]
 * @property {(progress: Progress, outline: Outline) => void} [onProgress]
 * @property {(recipe: Recipe) => Promise<Uint8Array | undefined>} [findCheckpoint]
 */

/** @param {string} recipe @param {number | undefined} seed */
function withSeed(recipe, seed) {
  if (seed === undefined) return recipe;
  if (!Number.isInteger(seed)) throw new Error(`seed must be a whole number, not ${seed}`);
  try {
    const fields = JSON.parse(recipe);
    return fields.constructor === Object ? recipeJson({ ...fields, seed }) : recipe;
  } catch {
    // The engine refuses it next, and says where the fault is.
    return recipe;
  }
}

/** @param {Host} host @param {Uint8Array} checkpoint */
const recipeOf = ({ engine }, checkpoint) => at('the checkpoint', () => engine.checkpointRecipe(checkpoint));

/**
 * Checks the recipe, and loads its data. The caller frees the data sets.
 * @param {Host} host
 * @param {Job} job
 * @returns {Promise<{ outline: Outline, sets: Dataset[], summary?: DataSummary }>}
 */
async function prepare(host, { recipe, seed, files, read, checkpoint }, asFirstRelease = false) {
  const text = withSeed(recipe ?? recipeOf(host, checkpoint ?? new Uint8Array()), seed);
  if (!files) {
    const outline = host.engine.outline(text);
    return { outline, sets: await readMnist(host, outline.images) };
  }
  const wanted = fingerprintIn(checkpoint ? recipeOf(host, checkpoint) : text);
  const own = await readOwn(host, files, read, { wanted, asFirstRelease });
  try {
    // A checkpoint's recipe is as it was trained: the run itself says if this is other data.
    const [fitted, changes] = recipe === undefined ? [text, []] : [own.fit(text), own.changes(text)];
    // The first release never centred, so its runs go on without.
    const isUncentred = asFirstRelease || (checkpoint && !JSON.parse(recipeOf(host, checkpoint)).data.centre);
    const asTrained = isUncentred
      ? recipeJson(withValue(JSON.parse(fitted), 'data.centre', JSON.parse(text).data?.centre))
      : fitted;
    const [outline, summary] = [host.engine.outline(asTrained), own.summary()];
    summary.notes.push(...changes);
    return { outline, summary, sets: [own.train(), own.test()] };
  } finally {
    own.free();
  }
}

/** @param {Host} host @param {Outline} outline @param {Dataset} images @param {Job} job */
function open(host, { recipe }, images, { checkpoint, from }) {
  const { Run } = host.engine;
  if (!checkpoint) return from ? Run.fromModel(recipe, images, from) : new Run(recipe, images);
  const differs = difference(JSON.parse(recipeOf(host, checkpoint)), JSON.parse(recipe));
  if (differs) throw new Error(`the checkpoint is of another run: ${differs}`);
  try {
    return Run.resume(checkpoint, images);
  } catch (error) {
    // If a new run fails too, the data is at fault, and this says so without blaming the file.
    at('the checkpoint does not fit the data', () => new Run(recipe, images)).free();
    throw error;
  }
}

/**
 * Trains until the run ends, diverges or is stopped. The caller frees the outcome's model.
 * @param {Host} host
 * @param {Job} job
 * @param {Hooks} hooks
 */
export async function carryOut(host, job, { signal, onData, onProgress, findCheckpoint }) {
  const { threads: wanted = host.cores } = job;
  if (!Number.isInteger(wanted) || wanted < 1)
    throw new Error(`threads must be a whole number from 1, not ${wanted}`);
  const preparing = prepareToResume(job, {
    prepare: (asFirstRelease) => prepare(host, job, asFirstRelease),
    recipeOf: (checkpoint) => recipeOf(host, checkpoint),
    findCheckpoint,
  });
  // The helper threads start while the data loads.
  const [{ outline, summary, sets, checkpoint: start }] = await Promise.all([
    preparing,
    host.useThreads(wanted),
  ]);
  const [images, test] = sets;
  /** @type {Run | undefined} */
  let run;
  try {
    run = open(host, outline, images, { ...job, checkpoint: start });
    run.supplyTest(test);
    if (summary) onData?.(summary);
    let [goesOn, threads] = [true, 1];
    while (goesOn) {
      await host.breathe();
      // In Node, runs side by side share one engine, and each has its own number.
      threads = await host.useThreads(wanted);
      if (signal?.aborted) break;
      goesOn = run.advance(SLICE_MS);
      onProgress?.(run.report().progress, outline);
    }
    const checkpoint = goesOn ? /** @type {Uint8Array<ArrayBuffer>} */ (run.checkpoint()) : undefined;
    const machine = { build: host.build, threads };
    return { ...run.report(), ...machine, outline, checkpoint, history: run.history(), model: run.model() };
  } finally {
    for (const object of [run, images, test]) object?.free();
  }
}

/**
 * @param {Awaited<ReturnType<typeof carryOut>>} outcome
 * @returns {import('./types.js').Result}
 */
export function summarise({ progress, seconds, outline, build, threads }) {
  const { test, validation, corrupted, epoch } = progress.result ?? {};
  const recipe = JSON.parse(outline.recipe);
  const errors =
    test?.mistakes === undefined
      ? {
          reconstruction_error: test?.error,
          corrupted_reconstruction_error: corrupted?.error,
          validation_reconstruction_error: validation?.error,
        }
      : { test_errors: test.mistakes, test_error: test.error, validation_errors: validation?.mistakes };
  return {
    ...errors,
    trivial_error: test?.trivial?.error,
    beats_trivial: test?.trivial?.is_beaten,
    test_images: test?.examples,
    validation_images: validation?.examples,
    best_epoch: epoch,
    stopped_epoch: Math.ceil(progress.epoch),
    stopped_early: progress.has_stopped_early,
    loss: progress.loss,
    updates: progress.updates,
    seconds,
    images_per_second: Math.round(progress.examples / seconds),
    build,
    threads,
    seed: recipe.seed,
    recipe,
  };
}
