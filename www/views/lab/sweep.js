// One recipe at several values of one setting or two, each with several seeds.
import { recipeJson, withValue } from '../../../js/engine/recipes.js';
import { PRESET_NAMES, preset } from '../../lessons/presets.js';
import { asText, groupsOf, nameOf, parseRecipe, parseValue, pathIn, STAGES } from './fields.js';
import { MEASURES, usualMeasure } from './measures.js';
import { readValues } from './values.js';

/** @import { Subject } from '../../../js/engine/fingerprint.js' */
/** @import { Settings } from '../../lessons/experiments/experiment.js' */
/** @import { Kind } from './fields.js' */
/** `problem` is why it cannot be run. @typedef {{ path: string, name: string, kind: Kind, values: string[], problem?: string }} Axis */
/** One value from each axis, and its runs. @typedef {{ values: string[], name: string, runs: { name: string, recipe: string }[] }} Cell */
/** It has no cells until its axes have no problems. @typedef {{ axes: Axis[], seeds: number, measure: string, offered: string[], cells: Cell[] }} Sweep */

export const NO_SWEEP = { sweep: '', values: '', sweep2: '', values2: '', seeds: '1', measure: '' };
/** The settings that hold each axis. The second has a colour for each value. */
export const AXES = [
  { path: 'sweep', values: 'values', most: 20 },
  { path: 'sweep2', values: 'values2', most: 10 },
];
export const SEEDS = [1, 2, 3, 4, 5, 10];
const MAX_RUNS = 120;
/** These say which data it is, which Your data chooses. */
const FIXED = /^data\.(set|fingerprint|class_names|ink|points|point_labels)$/;

/** @typedef {{ title: string, settings: [path: string, kind: Kind][] }} Choices */

/** What can be swept, group by group. A stage can itself be on or off. @param {any} recipe @returns {Choices[]} */
export function sweepable(recipe) {
  /** @type {Choices[]} */
  const groups = groupsOf(recipe?.layers?.length ?? 0).map((group) => {
    const isStage = group.prefix in STAGES;
    /** @type {[string, Kind][]} */
    const fields = Object.entries(group.fields).map(([name, kind]) => [pathIn(group, name), kind]);
    const shown = isStage && !recipe?.[group.prefix] ? [] : fields.filter(([path]) => !FIXED.test(path));
    return { title: group.title, settings: isStage ? [[group.prefix, ['on', 'off']], ...shown] : shown };
  });
  return [{ title: 'The whole model', settings: [['preset', PRESET_NAMES]] }, ...groups];
}

/** @param {Subject} subject */
export const heldOut = ({ images }) => Math.min(10_000, Math.ceil(images / 6));

/** A recipe without validation examples is given the last images that it can spare. @param {any} recipe @param {Subject} subject */
function withValidation(recipe, subject) {
  const [{ images }, validation] = [subject, heldOut(subject)];
  const { data } = recipe;
  if (data?.validation || data?.set === 'points') return recipe;
  return {
    ...recipe,
    data: { ...data, train: Math.min(data?.train ?? images, images - validation), validation },
  };
}

/** @param {any} recipe @param {Axis} axis @param {string} value */
function withSetting(recipe, { path, kind }, value) {
  // Presets are compared on the same examples.
  if (path === 'preset')
    return { ...preset(value), data: recipe.data, seed: recipe.seed, measure: recipe.measure };
  if (path in STAGES) return withValue(recipe, path, value === 'on' ? (recipe[path] ?? {}) : undefined);
  return withValue(recipe, path, value === 'default' ? undefined : parseValue(value, kind));
}

/** @param {any} recipe @param {string} path @param {string} text @param {number} most @returns {Axis} */
function axisOf(recipe, path, text, most) {
  const name = nameOf(path);
  const kind = sweepable(recipe)
    .flatMap(({ settings }) => settings)
    .find(([known]) => known === path)?.[1];
  if (!kind) return { path, name, kind: 'text', values: [], problem: `This recipe has no ${name}` };
  const { list, doubt } = readValues(text);
  // 0.1 and .10 are one value.
  const values = [
    ...new Set(list.map((value) => (value === 'default' ? value : asText(parseValue(value, kind))))),
  ];
  const unknown = Array.isArray(kind) && values.find((value) => !kind.includes(value));
  const problem =
    doubt ||
    (values.length === 0 && 'Give some values') ||
    (values.length > most && `Give at most ${most} values`) ||
    (unknown && `There is no “${unknown}”`);
  return { path, name, kind, values, problem: problem || undefined };
}

/** Short enough for a row of the table: `units 8`, or `relu`. @param {Axis} axis @param {string} value */
const briefly = ({ path, kind }, value) =>
  Array.isArray(kind) && !(path in STAGES) ? value : `${path.replace(/^(layers\.\d+|\w+)\./, '')} ${value}`;

/** @param {Settings} settings @param {Subject} subject @returns {Sweep} */
export function sweepOf(settings, subject) {
  const recipe = parseRecipe(settings.recipe);
  const axes = (recipe && settings.sweep ? AXES : [])
    .filter(({ path }) => settings[path])
    .map(({ path, values, most }) => axisOf(recipe, settings[path], settings[values], most));
  const paths = axes.map(({ path }) => path);
  const seeds = (!paths.includes('seed') && SEEDS.find((count) => `${count}` === settings.seeds)) || 1;
  const count = axes.reduce((product, { values }) => product * values.length, seeds);
  const last = axes.at(-1);
  if (last && paths.length > new Set(paths).size) last.problem = 'Choose two different settings';
  if (last && axes.length > 1 && paths.includes('seed')) last.problem ??= 'Use Seeds to repeat a setting';
  if (last && count > MAX_RUNS) last.problem ??= `That makes ${count} runs, and the limit is ${MAX_RUNS}`;

  const isReady = last && axes.every(({ problem }) => !problem);
  const grid = isReady
    ? axes[0].values.flatMap((first) => axes[1]?.values.map((second) => [first, second]) ?? [[first]])
    : [];
  // A preset comes first, as it replaces the rest. A stage goes last, as its settings would bring it back.
  const turn = (/** @type {number} */ at) => (paths[at] === 'preset' ? 0 : paths[at] in STAGES ? 2 : 1);
  const order = [...axes.keys()].sort((a, b) => turn(a) - turn(b));
  const recipes = grid.map((values) =>
    order.reduce((all, at) => withSetting(all, axes[at], values[at]), withValidation(recipe, subject)),
  );
  const judged = isReady ? recipes : [recipe ?? {}];
  const offered = Object.keys(MEASURES).filter(
    (id) => judged.some(MEASURES[id].suits) && (id !== 'probe' || subject.classes > 1),
  );
  const measure = offered.includes(settings.measure) ? settings.measure : usualMeasure(judged, paths);
  const { suits, ask } = MEASURES[measure];
  const cells = grid.map((values, index) => {
    const own = ask && suits(recipes[index]) ? ask(recipes[index], recipes) : recipes[index];
    const name = values.map((value, at) => `${axes[at].name} = ${value}`).join(', ');
    const brief = values.map((value, at) => briefly(axes[at], value)).join(', ');
    const runs = Array.from({ length: seeds }, (_, step) => {
      const seed = ((own.seed ?? 1) + step) % 2 ** 32;
      return {
        name: seeds > 1 ? `${brief}, seed ${seed}` : brief,
        recipe: recipeJson(step > 0 ? { ...own, seed } : own),
      };
    });
    return { values, name, runs };
  });
  return { axes, seeds, measure, offered, cells };
}
