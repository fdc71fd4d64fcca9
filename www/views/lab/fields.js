// Every field of a recipe. docs/recipes.md says what they mean.
import { recipeJson } from '../../../js/engine/recipes.js';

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
  centre: 'flag',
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
  recipeJson(recipe, 2)
    .replace(/\[[-\d\s,.e[\]]*\]/g, (list) => list.replace(/\s+/g, ''))
    .replace(/\{[^{}]*\}/g, (object) =>
      object.replace(/\s+/g, ' ').length < 52 ? object.replace(/\s+/g, ' ') : object,
    );
