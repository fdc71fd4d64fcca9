// Recipes as JavaScript values: reaching a field by its path, and writing the whole as text.

const STAGES = ['pretrain', 'head', 'finetune'];

/**
 * JSON would write NaN and ±Infinity as null, which means a default. As text, the engine refuses them by name.
 * @param {unknown} recipe @param {number} [indent]
 */
export const recipeJson = (recipe, indent) =>
  JSON.stringify(
    recipe,
    (_, value) => (typeof value === 'number' && !Number.isFinite(value) ? `${value}` : value),
    indent,
  );

/** The same text for recipes that differ only in spaces or the order of their fields. @param {string} text */
export function canonical(text) {
  /** @param {string} _ @param {any} value */
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  try {
    return recipeJson(JSON.parse(text, sorted));
  } catch {
    return text;
  }
}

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
    rest.length > 0 && Object.keys(inner).length === 0 && !STAGES.includes(key) && !Array.isArray(copy);
  if (inner !== undefined && !isEmptied) copy[key] = inner;
  else if (Array.isArray(copy)) copy.splice(Number(key), 1);
  else delete copy[key];
  return copy;
}

/**
 * The same text for recipes whose pre-training is written alike. Nothing for one that has none, or only that.
 * @param {any} recipe
 */
export function pretrainingOf({ seed = 1, data, layers, init, pretrain, head, finetune }) {
  if (!pretrain || !(head || finetune)) return undefined;
  const scale = init?.scale;
  return canonical(
    recipeJson({ seed, data: { ...data, labels: undefined }, layers, init: { scale }, pretrain }),
  );
}
