// The columns that tell runs apart: the settings in which they differ, and the scores that any of them has.
import { fingerprintIn } from '../../../js/engine/fingerprint.js';
import { canonical, recipeJson, valueAt } from '../../../js/engine/recipes.js';
import { PRESET_NAMES, preset } from '../../lessons/presets.js';
import { nameOfData } from '../../runs/own-data.js';
import { checkOf } from './checks.js';
import { asText, groupsOf, nameOf, parseRecipe, pathIn, STAGES } from './fields.js';
import { amountOf, headingOf, MEASURES, scoreOf } from './measures.js';

/** @import { Row } from './entries.js' */
/** @typedef {{ heading: string, cell: (row: Row) => string | number | undefined, isScore?: boolean }} Column */

/** These say which data it is, which has a column of its own. */
const OF_THE_DATA = /^data\.(set|fingerprint|class_names|ink)$/;

/** The table is drawn many times a second. @type {Map<string, Map<string, string | number>>} */
const settings = new Map();

/** By path, every setting that a recipe has a place for, as the engine fills it in. @param {string} text JSON */
function settingsIn(text) {
  const known = settings.get(text);
  if (known) return known;
  const check = checkOf(text);
  const recipe = check?.filled ?? parseRecipe(text) ?? {};
  /** @type {Map<string, string | number>} */
  const found = new Map();
  for (const group of groupsOf(recipe.layers?.length ?? 0)) {
    const isStage = group.prefix in STAGES;
    if (isStage) found.set(group.prefix, recipe[group.prefix] ? 'on' : 'off');
    for (const name of isStage && !recipe[group.prefix] ? [] : Object.keys(group.fields)) {
      const value = valueAt(recipe, pathIn(group, name)) ?? 'default';
      found.set(pathIn(group, name), typeof value === 'number' ? value : asText(value));
    }
  }
  if (check) settings.set(text, found);
  return found;
}

/** @param {{ recipe: string }} row */
function dataName({ recipe }) {
  const fingerprint = fingerprintIn(recipe);
  if (!fingerprint) return settingsIn(recipe).get('data.set') === 'points' ? 'points' : 'MNIST';
  return nameOfData(fingerprint) ?? fingerprint;
}

/** @param {any} recipe */
const modelOf = ({ layers, init, pretrain, head, finetune }) =>
  canonical(recipeJson({ layers, init, pretrain, head, finetune }));
const MODELS = new Map(PRESET_NAMES.map((name) => [modelOf(preset(name)), name]));

/** The preset that it is, but for its data, its seed and its measuring. @param {{ recipe: string }} row */
const presetName = ({ recipe }) => MODELS.get(modelOf(parseRecipe(recipe) ?? {}));

/** A setting of a layer or a stage that a run lacks is no difference of its own. @param {Row[]} rows @returns {Column[]} */
export function settingColumns(rows) {
  const all = rows.map(({ recipe }) => settingsIn(recipe));
  const fullest = Math.max(0, ...rows.map(({ recipe }) => parseRecipe(recipe)?.layers?.length ?? 0));
  const paths = groupsOf(fullest)
    .flatMap((group) => [group.prefix, ...Object.keys(group.fields).map((name) => pathIn(group, name))])
    .filter((path) => !OF_THE_DATA.test(path))
    .filter((path) => {
      const values = new Set(all.map((found) => found.get(path)));
      if (!path.endsWith('.units')) values.delete(undefined);
      return values.size > 1;
    });
  const sources = new Set(rows.map((row) => fingerprintIn(row.recipe) || dataName(row)));
  return [
    ...(sources.size > 1 ? [{ heading: 'Data', cell: dataName }] : []),
    ...(new Set(rows.map(presetName)).size > 1 ? [{ heading: 'Preset', cell: presetName }] : []),
    ...paths.map((path) => ({
      heading: nameOf(path),
      cell: (/** @type {Row} */ { recipe }) => settingsIn(recipe).get(path),
    })),
  ];
}

/** A sweep's test scores are left out, so that they cannot sway the choice. @param {Row[]} rows @returns {Column[]} */
export function scoreColumns(rows) {
  const columns = /** @type {const} */ (['validation', 'test']).flatMap((set) =>
    Object.values(MEASURES).map((measure) => ({
      heading: headingOf(measure, set),
      isScore: true,
      cell(/** @type {Row} */ { progress, entry }) {
        const score = set === 'test' && entry.address ? undefined : scoreOf(progress, measure, set);
        return score && amountOf(score);
      },
    })),
  );
  return columns.filter(({ cell }) => rows.some((row) => cell(row) !== undefined));
}
