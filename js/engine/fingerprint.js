// What a fingerprint says of its data, and the recipes that carry one. Nothing here touches the page.
import { recipeJson } from './recipes.js';

/**
 * The images that a view works on.
 * @typedef {object} Subject
 * @property {string} fingerprint empty for MNIST
 * @property {number} side
 * @property {number} classes 0 without labels
 * @property {number} images for training
 * @property {string[]} [names] of the classes, where they are known
 * @property {'digit' | 'image'} item what to call one
 */

/** @type {Subject} */
export const MNIST = { fingerprint: '', side: 28, classes: 10, images: 60_000, item: 'digit' };

/** MNIST, unless this is a fingerprint. @param {unknown} fingerprint @returns {Subject} */
export function subjectOf(fingerprint) {
  const parts =
    typeof fingerprint === 'string' && fingerprint.match(/^(\d\d?)x\1-(\d\d?|100)-(\d{1,7})-[\da-f]{16}$/);
  if (!parts) return MNIST;
  const [side, classes, images] = parts.slice(1).map(Number);
  return { fingerprint: parts[0], side, classes, images, item: 'image' };
}

/** @param {Subject} subject */
export const describeData = ({ side, classes, images }) =>
  `${images.toLocaleString('en')} training images of ${side}\u00a0×\u00a0${side}, ${classes ? `in ${classes} ${classes > 1 ? 'classes' : 'class'}` : 'without labels'}`;

/** The object in a recipe's text, if its `data` can be read. The engine judges the rest. @param {string} text */
function parse(text) {
  try {
    const recipe = JSON.parse(text);
    return [recipe, recipe.data ?? {}].every((part) => part.constructor === Object) ? recipe : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} recipe JSON */
export const fingerprintIn = (recipe) => subjectOf(parse(recipe)?.data?.fingerprint).fingerprint;

/** Whether a recipe asks for MNIST or for points by name. @param {string} recipe JSON */
export const namesOtherData = (recipe) => (parse(recipe)?.data?.set ?? 'own') !== 'own';

/** The engine fits a recipe with a fingerprint to that data. @param {string} text JSON @param {string} fingerprint */
export function pointedAt(text, fingerprint) {
  const recipe = fingerprint && !namesOtherData(text) && parse(text);
  return recipe ? recipeJson({ ...recipe, data: { fingerprint, ...recipe.data } }) : text;
}

/** The recipe, free to run on any data. @param {string} text JSON */
export function unpointed(text) {
  const recipe = parse(text);
  if (!recipe?.data?.fingerprint && recipe?.data?.set !== 'own') return text;
  const { set: _set, fingerprint: _fingerprint, class_names: _names, ink: _ink, ...data } = recipe.data;
  return recipeJson({ ...recipe, data });
}
