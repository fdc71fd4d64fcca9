// Small changes to a recipe.

/** @import { Layer, Recipe } from '../../../js/engine/wasm/simd/sdae.js' */

/** Merges `changes` into each named part of the recipe. @param {Recipe} recipe @param {Omit<Recipe, 'seed' | 'layers'>} changes @returns {Recipe} */
export const vary = (recipe, changes) => ({
  ...recipe,
  ...Object.fromEntries(
    Object.entries(changes).map(([name, part]) => [
      name,
      part && { ...recipe[/** @type {keyof typeof changes} */ (name)], ...part },
    ]),
  ),
});

/** Changes the top layer. @param {Recipe} recipe @param {Partial<Layer>} changes @returns {Recipe} */
export const varyTop = (recipe, changes) => ({
  ...recipe,
  layers: recipe.layers?.map((layer, l, all) => (l + 1 === all.length ? { ...layer, ...changes } : layer)),
});

/** The same network from a random start: the control. @param {Recipe} recipe */
export const withoutPretraining = (recipe) =>
  vary(recipe, { pretrain: undefined, data: { pretrain_classes: undefined } });
