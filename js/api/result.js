/**
 * @param {import('../engine/wasm/simd/sdae.js').Report} report of a run that is over
 * @param {Required<import('../engine/wasm/simd/sdae.js').Recipe>} recipe
 * @param {{ build: string, threads: number }} machine
 * @returns {import('./types.js').Result}
 */
export function summarise({ progress, seconds }, recipe, { build, threads }) {
  const { test, validation, corrupted, negative_elbo, kl, probe, pixel_probe, epoch } = progress.result ?? {};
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
    ...(negative_elbo && { negative_elbo: negative_elbo.error, kl: kl?.error }),
    ...(probe && { probe_error: probe.error, pixel_probe_error: pixel_probe?.error }),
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
