// The fields of a recipe, as the engine lists them. docs/recipes.md says what they mean.
import { recipeJson } from '../../../js/engine/recipes.js';
import FIELDS from '../../../js/engine/wasm/fields.json' with { type: 'json' };

/** `number`, `flag`, `list`, `text`, or the words to choose from. @typedef {string | string[]} Kind */
/** @typedef {Record<string, Kind>} Fields */

/** Well over the engine's limit, so that the form can show that refusal and undo it. */
const MAX_FORM_LAYERS = 30;

/** @param {{ path: string, kind: Kind }[]} list @returns {Fields} */
const byPath = (list) => Object.fromEntries(list.map(({ path, kind }) => [path, kind]));

const [DATA, LAYER, OTHERS] = [FIELDS.data, FIELDS.layer, FIELDS.others].map(byPath);
export const STAGES = /** @type {const} */ ({
  pretrain: 'Pre-train',
  head: 'Head alone',
  finetune: 'Fine-tune',
});

/** A part of the form. Its fields' paths start with its `prefix`. @typedef {{ title: string, prefix: string, fields: Fields }} Group */

/** @param {number} layers how many @returns {Group[]} */
export const groupsOf = (layers) => [
  { title: 'Data', prefix: 'data', fields: DATA },
  ...Array.from({ length: layers }, (_, l) => ({
    title: `Layer ${l + 1}`,
    prefix: `layers.${l}`,
    fields: LAYER,
  })),
  ...Object.entries(STAGES).map(([prefix, title]) => ({
    title,
    prefix,
    fields: byPath(FIELDS[/** @type {keyof typeof STAGES} */ (prefix)]),
  })),
  { title: 'Seed, start and measuring', prefix: '', fields: OTHERS },
];

/** @param {Group} group @param {string} name */
export const pathIn = ({ prefix }, name) => (prefix ? `${prefix}.${name}` : name);

/** Whether `path` is `outer`, or lies inside it. @param {string} path @param {string} outer */
export const isWithin = (path, outer) => `${path}.`.startsWith(`${outer}.`);

const ALL_GROUPS = groupsOf(MAX_FORM_LAYERS);

/** What the form calls a setting: `layers.2.units` is "Layer 3 units". @param {string} path */
export function nameOf(path) {
  if (path === 'preset') return 'Preset';
  const group = ALL_GROUPS.find(({ prefix }) => isWithin(path, prefix));
  return group ? `${group.title} ${path.slice(group.prefix.length + 1)}`.trim() : path;
}

/** The engine counts layers from 0, and the form from 1. @param {string} message */
export const inFormWords = (message) =>
  message.replace(/layers\[(\d+)\]\.?/g, (_, l) => `Layer ${Number(l) + 1} `);

/** What was typed, as JSON if it is JSON. Anything else goes in as text, for the engine to refuse by name.
 * @param {string} text @param {Kind} kind */
export function parseValue(text, kind) {
  if (text.trim() === '') return undefined;
  if (kind === 'number' && Number.isFinite(Number(text))) return Number(text);
  try {
    return JSON.parse(kind === 'list' && !text.trim().startsWith('[') ? `[${text}]` : text);
  } catch {
    return text;
  }
}

/** @param {unknown} value */
export const asText = (value) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

/** The words to choose from, if that is how a field is set. @param {Kind} kind */
export const wordsOf = (kind) =>
  kind === 'flag' ? ['true', 'false'] : Array.isArray(kind) ? kind : undefined;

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
