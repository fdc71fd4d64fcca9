// Every field of a recipe, and how to reach one by its path. docs/recipes.md says what they mean.

/** A number, a yes or no, a list, any text, or one of some words. @typedef {'number' | 'flag' | 'list' | 'text' | string[]} Kind */
/** @typedef {Record<string, Kind>} Fields */

/** Well over the engine's limit, so that the form can show that refusal and undo it. */
const MAX_FORM_LAYERS = 30;
const ACTIVATIONS = ['sigmoid', 'tanh', 'relu', 'linear'];

/** @param {string} prefix @param {Fields} fields @returns {Fields} */
export const under = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, kind]) => [`${prefix}.${name}`, kind]));
/** @param {string[]} names @returns {Fields} */
const numbers = (...names) => Object.fromEntries(names.map((name) => [name, 'number']));

const CORRUPTION = under('corruption', {
  level: 'number',
  kind: ['mask', 'gaussian', 'salt-and-pepper'],
  rescale: 'flag',
});

/** @type {Fields} */
export const DATA = {
  set: ['mnist', 'points', 'own'],
  fingerprint: 'text',
  class_names: 'list',
  ink: 'text',
  ...numbers('train', 'validation', 'labels', 'divisor'),
  classes: 'list',
  pretrain_classes: 'list',
  shuffle: 'flag',
  whole_batches: 'flag',
  ...under('pen', numbers('digits', 'scribbles')),
  points: 'list',
  point_labels: 'list',
};

/** @type {Fields} */
export const LAYER = {
  units: 'number',
  activation: ACTIVATIONS,
  ...CORRUPTION,
  tied: 'flag',
  decoder: ACTIVATIONS,
  loss: ['cross-entropy', 'squared'],
  ...under('sparsity', numbers('target', 'weight')),
  ...under('top_k', numbers('k', 'start', 'test')),
  jacobian: 'number',
  rate: 'number',
};

/** @param {string[]} optimizer @returns {Fields} */
const descent = (optimizer) => ({
  ...numbers('epochs', 'batch', 'rate'),
  optimizer,
  schedule: ['constant', 'linear', 'inverse'],
  ...numbers('halving', 'momentum', 'weight_decay'),
  ...under('distortion', numbers('rotate', 'scale', 'shear', 'shift', 'elastic')),
});

/** @type {Fields} */
const SUPERVISED = {
  ...descent(['sgd', 'adam']),
  loss: ['cross-entropy', 'squared', 'svm'],
  ...numbers('smoothing', 'patience'),
  ...CORRUPTION,
};

/** @type {Record<string, Fields>} */
export const STAGES = {
  pretrain: descent(['sgd', 'adam', 'pca']),
  head: SUPERVISED,
  finetune: { task: ['classify', 'reconstruct'], ...SUPERVISED },
};

/** @type {Fields} */
export const OTHERS = {
  seed: 'number',
  ...under('init', { scale: 'number', head: ['zero', 'random'] }),
  ...under('measure', { times: 'number', ...CORRUPTION }),
};

/** @param {any} recipe @param {string} path such as `layers.0.units` @returns {any} */
export const valueAt = (recipe, path) => path.split('.').reduce((part, key) => part?.[key], recipe);

/**
 * A copy with one field set. Undefined removes it, and with it any option that is left empty.
 * @param {any} part @param {string} path @param {unknown} value @returns {any}
 */
export function withValue(part, path, value) {
  const [key, ...rest] = path.split('.');
  const copy = Array.isArray(part) ? [...part] : { ...part };
  const inner = rest.length > 0 ? withValue(copy[key], rest.join('.'), value) : value;
  const isEmptied =
    rest.length > 0 && Object.keys(inner).length === 0 && !(key in STAGES) && !Array.isArray(copy);
  if (inner !== undefined && !isEmptied) copy[key] = inner;
  else if (Array.isArray(copy)) copy.splice(Number(key), 1);
  else delete copy[key];
  return copy;
}

/** The recipe in `text`, if it is an object at all. The engine judges the rest. @param {string} text @returns {any} */
export function parseRecipe(text) {
  try {
    const recipe = JSON.parse(text);
    const layers = recipe?.layers ?? [];
    return recipe?.constructor === Object && Array.isArray(layers) && layers.length <= MAX_FORM_LAYERS
      ? recipe
      : undefined;
  } catch {
    return undefined;
  }
}

/** Indented, with each small object and each list of numbers on one line. @param {unknown} recipe */
export const formatRecipe = (recipe) =>
  JSON.stringify(recipe, null, 2)
    .replace(/\[[-\d\s,.e[\]]*\]/g, (list) => list.replace(/\s+/g, ''))
    .replace(/\{[^{}]*\}/g, (object) =>
      object.replace(/\s+/g, ' ').length < 52 ? object.replace(/\s+/g, ' ') : object,
    );
