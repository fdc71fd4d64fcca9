// What is timed: the rows of the table, and the settings that every library shares.

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {'tied' | 'finetune'} kind
 * @property {number[]} units of each hidden layer
 * @property {number} batch
 * @property {number} mask the chance that a pixel is set to zero
 */

export const IMAGES = 10_000;
export const PIXELS = 784;
export const CLASSES = 10;
export const RATE = 0.1;

/** @type {Omit<Job, 'batch'>} */
const TIED = { name: 'tied 784-500, 20% mask', kind: 'tied', units: [500], mask: 0.2 };
/** @type {Omit<Job, 'batch'>} */
const FINETUNE = {
  name: 'fine-tune 784-1000-1000-1000-10',
  kind: 'finetune',
  units: [1000, 1000, 1000],
  mask: 0,
};

/** @type {Record<string, Job>} */
export const JOBS = {
  'tied-20': { ...TIED, batch: 20 },
  'tied-128': { ...TIED, batch: 128 },
  'finetune-1': { ...FINETUNE, batch: 1 },
  'finetune-20': { ...FINETUNE, batch: 20 },
  'finetune-128': { ...FINETUNE, batch: 128 },
};

/**
 * Operations in the matrix products of one image's training step, two for each multiply-add.
 * @param {Job} job
 * @param {number} density the share of the input's values to count. Two products have the input as a factor.
 */
export function flops({ kind, units }, density) {
  const widths = [...units, kind === 'tied' ? PIXELS : CLASSES];
  const upperWeights = units.reduce((sum, inputs, l) => sum + inputs * widths[l + 1], 0);
  return 2 * (2 * density * PIXELS * units[0] + 3 * upperWeights);
}
