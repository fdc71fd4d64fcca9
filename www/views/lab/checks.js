// The engine's word on recipes that have not been run.
import { fingerprintIn } from '../../../js/engine/fingerprint.js';
import { changed } from '../../runs/changes.js';
import { ownData } from '../../runs/own-data.js';
import { despiteCrash } from '../../runs/pool.js';

/** `wrongPath` is as the form writes paths. @typedef {{ filled?: any, problem?: string, wrongPath?: string }} Check */

/** More than the largest sweep asks about at once. */
const REMEMBERED = 300;

/** @type {Map<string, Check | undefined>} */
const checks = new Map();

/** Undefined until the engine has answered. @param {string} recipe JSON */
export function checkOf(recipe) {
  // The answer changes when its data is loaded.
  const key = `${ownData.sets.has(fingerprintIn(recipe))} ${recipe}`;
  const [isKnown, check] = [checks.has(key), checks.get(key)];
  checks.delete(key);
  checks.set(key, check);
  if (checks.size > REMEMBERED) checks.delete([...checks.keys()][0]);
  if (isKnown) return check;
  despiteCrash((host) => host.outline(recipe))
    .then(
      ({ outline }) => ({ filled: JSON.parse(outline.recipe) }),
      // Any other failure is not the recipe's, and the run bar reports it.
      ({ kind, message, field }) =>
        kind === 'recipe' ? { problem: message, wrongPath: field.replace(/\[(\d+)\]/g, '.$1') } : {},
    )
    .then((outcome) => {
      checks.set(key, outcome);
      changed();
    });
  return undefined;
}
