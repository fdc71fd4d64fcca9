// The fields of a recipe, as the engine lists them. docs/recipes.md says what they mean.
import { recipeJson } from '../../../js/engine/recipes.js';
import FIELDS from '../../../js/engine/wasm/simd/fields.json' with { type: 'json' };

/** `number`, `flag`, `list`, `text`, or the words to choose from. @typedef {string | string[]} Kind */
/** @typedef {Record<string, Kind>} Fields */

/** Well over the engine's limit, so that the form can show that refusal and undo it. */
const MAX_FORM_LAYERS = 30;

/** @param {{ path: string, kind: Kind }[]} list @returns {Fields} */
const byPath = (list) => Object.fromEntries(list.map(({ path, kind }) => [path, kind]));

export const [DATA, LAYER, OTHERS] = [FIELDS.data, FIELDS.layer, FIELDS.others].map(byPath);
export const STAGES = {
  pretrain: byPath(FIELDS.pretrain),
  head: byPath(FIELDS.head),
  finetune: byPath(FIELDS.finetune),
};

/** @param {string} prefix @param {Fields} fields @returns {Fields} */
export const under = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, kind]) => [`${prefix}.${name}`, kind]));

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
