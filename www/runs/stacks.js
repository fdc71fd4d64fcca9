// Finds a stored run that has already been through the pre-training that a new one needs.
import { pretrainingOf } from '../../js/engine/recipes.js';
import { savedFile, savedRuns } from './saved-runs.js';

/**
 * Its checkpoint, if there is one. The engine checks that it fits.
 * @param {string} recipe JSON that the engine has accepted @param {number} since when it must have been stored
 */
export async function storedStack(recipe, since) {
  const parsed = JSON.parse(recipe);
  const wanted = pretrainingOf(parsed);
  const donor = savedRuns.list.find(
    ({ recipe, progress, savedAt, isDismissed }) =>
      wanted &&
      !isDismissed &&
      savedAt >= since &&
      progress.stage >= parsed.layers.length &&
      pretrainingOf(JSON.parse(recipe)) === wanted,
  );
  const file = donor && (await savedFile(donor.id).catch(() => undefined));
  return file && new Uint8Array(await file.arrayBuffer());
}
