// What is timed: the rows of the tables, and the settings that every library shares.

/**
 * @typedef {object} Job
 * @property {'tied' | 'finetune' | 'diffusion'} kind
 * @property {number[]} units of each hidden layer; for diffusion, of those up to the middle
 * @property {number} batch
 * @property {number} rate
 * @property {{ kind: 'mask' | 'gaussian', level: number } | { kind: 'range', low: number, high: number }} [noise]
 * @property {'adam'} [optimizer] SGD otherwise
 * @property {'fashion'} [images] MNIST otherwise
 */

export const IMAGES = 10_000;
export const PIXELS = 784;
export const CLASSES = 10;
/** A peer's diffusion model takes the pixels, the label, a 1 for the label's bias, and zeros up to a width that vectorises. */
export const DENOISER_INPUTS = 800;

/** @param {number} units @param {number} batch @param {Partial<Job>} [more] @returns {Job} */
const tied = (units, batch, more) => ({
  kind: 'tied',
  units: [units],
  batch,
  rate: 0.1,
  noise: { kind: 'mask', level: 0.2 },
  ...more,
});
/** @param {number[]} units @param {number} batch @param {Partial<Job>} [more] @returns {Job} */
const finetune = (units, batch, more) => ({ kind: 'finetune', units, batch, rate: 0.1, ...more });

/** The shapes that the engine was tuned on. @type {Record<string, Job>} */
export const TARGETS = {
  'tied-20': tied(500, 20),
  'tied-128': tied(500, 128),
  'finetune-1': finetune([1000, 1000, 1000], 1),
  'finetune-20': finetune([1000, 1000, 1000], 20),
  'finetune-128': finetune([1000, 1000, 1000], 128),
  diffusion: {
    kind: 'diffusion',
    units: [384, 384],
    batch: 64,
    rate: 0.0001,
    optimizer: 'adam',
    noise: { kind: 'range', low: 0.25, high: 5 },
  },
};

/** At a higher rate, small batches and wide layers magnify rounding until losses cannot be compared. */
const GENTLE = { rate: 0.01 };
const ADAM = /** @type {const} */ ({ optimizer: 'adam', rate: 0.001 });

/** Shapes that it was not tuned on. @type {Record<string, Job>} */
export const WIDE = {
  'tied-37-1': tied(37, 1, GENTLE),
  'tied-37-600': tied(37, 600, GENTLE),
  'tied-333-7': tied(333, 7, GENTLE),
  'tied-333-600': tied(333, 600, GENTLE),
  'tied-1500-1': tied(1500, 1, GENTLE),
  'tied-1500-7': tied(1500, 7, GENTLE),
  'finetune-37-7': finetune([37, 37], 7, GENTLE),
  'finetune-333-1': finetune([333, 333], 1, GENTLE),
  'finetune-1500-7': finetune([1500, 1500], 7, GENTLE),
  'finetune-1500-600': finetune([1500], 600, GENTLE),
  gaussian: tied(500, 20, { ...GENTLE, noise: { kind: 'gaussian', level: 0.3 } }),
  'fashion-tied': tied(500, 20, { ...GENTLE, images: 'fashion' }),
  'fashion-finetune': finetune([333, 333], 128, { ...GENTLE, images: 'fashion' }),
  'adam-tied': tied(333, 128, ADAM),
  'adam-finetune': finetune([333, 333], 7, ADAM),
  tiny: finetune([5], 1, GENTLE),
};

export const JOBS = { ...TARGETS, ...WIDE };

/** The widths from the input to the output. @param {Job} job */
const widthsOf = ({ kind, units }) =>
  kind === 'finetune'
    ? [PIXELS, ...units, CLASSES]
    : [PIXELS, ...units, ...units.slice(0, -1).reverse(), PIXELS];

/** @param {NonNullable<Job['noise']>} noise */
function noiseName(noise) {
  if (noise.kind === 'range') return `Gaussian noise of ${noise.low} to ${noise.high}`;
  return noise.kind === 'mask' ? `${100 * noise.level}% mask` : `Gaussian noise of ${noise.level}`;
}

/** @param {Job} job */
export const nameOf = ({ noise, optimizer, images, ...job }) =>
  [
    job.kind === 'tied'
      ? `tied ${PIXELS}-${job.units[0]}`
      : `${job.kind.replace('finetune', 'fine-tune')} ${widthsOf(job).join('-')}`,
    noise && noiseName(noise),
    optimizer && 'Adam',
    images && 'Fashion-MNIST',
  ]
    .filter(Boolean)
    .join(', ');

/** A run too long to reach its one measurement on test images. @param {Job} job */
export function recipeOf({ kind, units, batch, rate, noise, optimizer }, epochs = 10_000) {
  const [data, settings] = [
    { train: IMAGES, shuffle: false, whole_batches: true },
    { epochs, batch, rate, optimizer },
  ];
  const shared = { seed: 1, data, measure: { times: 1 } };
  if (kind === 'diffusion') {
    // It cannot go without noise, and the least that it takes is lost in the rounding of a loss.
    const { low, high } = noise?.kind === 'range' ? noise : { low: 0.001, high: 0.001 };
    const layers = units.map((units) => ({ units, activation: 'relu', tied: false }));
    return { ...shared, layers, finetune: { ...settings, diffusion: { low, high, label: true } } };
  }
  return {
    ...shared,
    layers: units.map((units) => ({ units, corruption: noise })),
    init: kind === 'finetune' ? { head: 'random' } : undefined,
    [kind === 'tied' ? 'pretrain' : 'finetune']: settings,
  };
}

/**
 * Operations in the matrix products of one image's training step, two for each multiply-add. Two products have
 * the input as a factor, and its zeros are not counted.
 * @param {Job} job
 * @param {number} inkShare the share of pixels that are not zero before any noise
 */
export function flops(job, inkShare) {
  const { units, noise } = job;
  const density = !noise ? inkShare : noise.kind === 'mask' ? inkShare * (1 - noise.level) : 1;
  const widths = widthsOf(job).slice(1);
  const upperWeights = widths.slice(1).reduce((sum, outputs, l) => sum + widths[l] * outputs, 0);
  return 2 * (2 * density * PIXELS * units[0] + 3 * upperWeights);
}
