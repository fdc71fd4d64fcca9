import { sharedEngine } from '../js/api/engines.js';
import { train } from '../js/api/index.js';
import { carryOut } from '../js/api/training.js';
import { pretrainingOf } from '../js/engine/recipes.js';

/** @import { Recipe } from '../js/engine/wasm/simd/sdae.js' */

/** @type {Map<string, Uint8Array>} */
const stacks = new Map();

/** Arms that share their pre-training do it once. @param {Recipe} recipe */
async function pretrained(recipe) {
  const alone = pretrainingOf(recipe);
  if (!alone) return undefined;
  if (!stacks.has(alone)) stacks.set(alone, await (await train(alone)).model.save());
  return stacks.get(alone);
}

/** The last measurement of a recipe, unless it diverges. @param {Recipe} recipe */
export async function trainOnSharedStack(recipe) {
  const end = await carryOut(
    sharedEngine(),
    { recipe: JSON.stringify(recipe), from: await pretrained(recipe) },
    {},
  );
  return end.failure ? undefined : end.history?.measurements.at(-1);
}
