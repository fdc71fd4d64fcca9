import { setImmediate } from 'node:timers/promises';
import { TEST_SHARD, trainingShards } from '../www/engine/shards.js';
import { build, engine, readDataset } from './engine.js';

/** @import { Model, Outline, Progress, Run } from '../www/engine/wasm/simd/sdae.js' */

const SLICE_MS = 100;

/**
 * Carries a recipe out to its end, or until it diverges.
 * @param {string} recipe JSON
 * @param {{ seed?: number, from?: Model, onProgress?: (progress: Progress, outline: Outline) => void }} [options]
 *   `from` is a model whose pre-training is taken over.
 */
export async function train(recipe, { seed, from, onProgress } = {}) {
  // The engine reads the text first, so that its errors name the field, even for JSON that does not parse.
  const checked = engine.outline(recipe);
  const outline =
    seed === undefined ? checked : engine.outline(JSON.stringify({ ...JSON.parse(recipe), seed }));
  const [images, test] = await Promise.all(
    [trainingShards(outline.images), outline.images > 0 ? [TEST_SHARD] : []].map(readDataset),
  );
  /** @type {Run | undefined} */
  let run;
  try {
    run = from ? engine.Run.fromModel(outline.recipe, images, from) : new engine.Run(outline.recipe, images);
    run.supplyTest(test);
    while (run.advance(SLICE_MS)) {
      onProgress?.(run.report().progress, outline);
      await setImmediate();
    }
    return { ...run.report(), outline, build, history: run.history(), model: run.model() };
  } finally {
    for (const object of [run, images, test]) object?.free();
  }
}

/**
 * The outcome of `train`, as `--json` prints it.
 * @param {Awaited<ReturnType<typeof train>>} outcome
 */
export function summarise({ progress, seconds, outline, build }) {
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
    test_images: test?.examples,
    validation_images: validation?.examples,
    best_epoch: epoch,
    stopped_epoch: Math.ceil(progress.epoch),
    loss: progress.loss,
    updates: progress.updates,
    seconds,
    images_per_second: Math.round(progress.examples / seconds),
    build,
    seed: recipe.seed,
    recipe,
  };
}
