// The committed recipes.

/** @import { Recipe } from '../../js/engine/wasm/simd/sdae.js' */

/** @type {Record<string, Recipe>} */
const FILES = import.meta.glob('../presets/*.json', { import: 'default', eager: true });

export const PRESET_NAMES = Object.keys(FILES).map((path) =>
  path.slice('../presets/'.length, -'.json'.length),
);

/** @param {string} name */
export const preset = (name) => FILES[`../presets/${name}.json`];
