// What a lesson trains and what it may conclude. Nothing in this folder touches the page, so the tests and
// scripts/tune-rates.js run the very same experiments in Node.
import { pointedAt } from '../../../js/engine/fingerprint.js';
import { recipeJson, valueAt, withValue } from '../../../js/engine/recipes.js';
import table from '../../results/rates.json' with { type: 'json' };

/** @import { Subject } from '../../../js/engine/fingerprint.js' */
/** @import { Recipe } from '../../../js/engine/wasm/simd/sdae.js' */
/** @import { Option } from '../../widgets/format.js' */
/** @import { Results } from './conclusion.js' */

/**
 * A setting that the address holds. One of kind `text` has no standard control: the lesson draws its own.
 * @typedef {{ kind: 'choice' | 'slider' | 'several', label: string, options: Option[], initial: any,
 *     reworded?: (data: Subject) => { label: string, options: Option[] } }
 *   | { kind: 'text', initial: string }} Control
 */
/** @typedef {Record<string, any>} Settings */
/**
 * @typedef {object} Arm
 * @property {string} name
 * @property {Recipe | string} recipe Its seed is counted from the lesson's. Given as text, it is run as it is.
 * @property {{ key: string, fields: string[] }} [tuned] fields that were chosen on validation images, and where
 *   results/rates.json has them. Arms that are compared either have this, or differ in one thing.
 */
/**
 * @typedef {object} Design
 * @property {Record<string, Control>} controls
 * @property {(settings: Settings, data: Subject) => Arm[]} runs
 * @property {(data: Subject, settings: Settings) => string | undefined} [declines] why it is not for the visitor's data
 * @property {(results: Results) => Promise<string>} [conclude] called once every run has finished well
 * @property {boolean} [statesTrivial] its finding has a baseline of its own, in place of the trivial score
 * @property {boolean} [explainsFailure] it concludes even if no run beat the trivial answer
 */

/** @type {Record<string, Record<string, number> | undefined>} */
const TUNED = table;

/** @param {Recipe} recipe @param {Arm['tuned']} tuned @returns {Recipe} */
const withTuning = (recipe, tuned) =>
  Object.entries((tuned && TUNED[tuned.key]) ?? {}).reduce(
    (all, [path, value]) => withValue(all, path, value),
    recipe,
  );

/** @param {Recipe} recipe @param {Settings} settings @returns {Recipe} */
const resized = (recipe, { seed, size }) =>
  ['pretrain.epochs', 'head.epochs', 'finetune.epochs']
    .filter((path) => valueAt(recipe, path))
    .reduce((all, path) => withValue(all, path, Math.ceil(valueAt(all, path) * size)), {
      ...recipe,
      seed: ((recipe.seed ?? 1) + seed - 1) % 2 ** 32,
    });

/** Each run's name and its recipe, as the engine is given it. @param {Design} design @param {Settings} settings @param {Subject} data */
export const specsOf = (design, settings, data) =>
  design.runs(settings, data).map(({ name, recipe, tuned }) => ({
    name,
    recipe: pointedAt(
      typeof recipe === 'string' ? recipe : recipeJson(resized(withTuning(recipe, tuned), settings)),
      data.fingerprint,
    ),
  }));

/** For `declines`. @param {Subject} data */
export const needsLabels = ({ classes }) =>
  classes < 2 ? 'This lesson needs labels of two classes or more, so it shows MNIST.' : undefined;

/** A preset's JSON has plain strings where a recipe has names. @param {object} json */
export const asRecipe = (json) => /** @type {Recipe} */ (json);

export const PROBE_LABELS = 1000;

/** Also measures how well a classifier does on the code, if the data has labels. @param {Recipe} recipe @param {Subject} data @returns {Recipe} */
export const withProbe = (recipe, { classes }) =>
  classes > 1 ? { ...recipe, measure: { ...recipe.measure, times: 1, probe: PROBE_LABELS } } : recipe;
