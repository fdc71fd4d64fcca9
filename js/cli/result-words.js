// What `sdae-lab train` says of a finished run.

/** @import { Result } from '../api/index.js' */

/** A score on fewer examples than this says so. */
const FEW_EXAMPLES = 200;

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** @param {Result} result */
function scoreLines(result) {
  const { test_error = 0, test_errors, test_images, reconstruction_error = 0, trivial_error = 0 } = result;
  const time = `after ${result.seconds.toFixed(1)} s`;
  if (!test_images) return [`Done ${time}. There is no score: every test image is also a training image.`];
  const isOnPoints = result.recipe.data?.set === 'points';
  const [score, trivial] =
    test_errors === undefined
      ? [
          `Squared error ${reconstruction_error.toPrecision(4)} an example, on ${test_images} ${isOnPoints ? 'training' : 'test'} examples`,
          `Always answering with the mean gives ${trivial_error.toPrecision(4)}`,
        ]
      : [
          `${isOnPoints ? 'Training' : 'Test'} error ${percent(test_error)} (${test_errors} of ${test_images})`,
          `Always guessing the commonest class gives ${percent(trivial_error)}`,
        ];
  if (isOnPoints) return [`${score}, ${time}.`, `${trivial}.`];
  return [
    `${score}, ${time}.`,
    `${trivial}${result.beats_trivial ? '' : ': this model is not clearly better'}.`,
    ...(test_images < FEW_EXAMPLES ? [`With only ${test_images} test images, the score is rough.`] : []),
  ];
}

/** @param {Result} result */
function furtherLines({ negative_elbo, kl = 0, probe_error, pixel_probe_error = 0, recipe }) {
  return [
    negative_elbo !== undefined &&
      `−ELBO ${negative_elbo.toFixed(1)} nats an example: ${(negative_elbo - kl).toFixed(1)} for rebuilding, and a KL of ${kl.toFixed(1)}.`,
    probe_error !== undefined &&
      `From ${recipe.measure?.probe} labels, a linear probe gets ${percent(probe_error)} wrong on the code, and ${percent(pixel_probe_error)} on the input.`,
  ].filter(Boolean);
}

/** @param {Result} result */
export function inWords(result) {
  const early = `It stopped early, after epoch ${result.stopped_epoch}, and kept the model of epoch ${result.best_epoch}.`;
  return [...scoreLines(result), ...furtherLines(result), ...(result.stopped_early ? [early] : [])].join(
    '\n',
  );
}
