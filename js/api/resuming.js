// Finds a run's checkpoint together with the reading of the user's files that it was made on.

/** @import { Dataset, Outline, Recipe } from '../engine/wasm/simd/sdae.js' */

/**
 * The first field in which two recipes differ, in words.
 * @param {any} saved
 * @param {any} asked
 * @returns {string | undefined}
 */
export function difference(saved, asked, path = '') {
  if (saved instanceof Object && asked instanceof Object) {
    const keys = Object.keys({ ...saved, ...asked });
    return keys.map((key) => difference(saved[key], asked[key], `${path}.${key}`)).find(Boolean);
  }
  const [was, is] = [saved, asked].map((value) => JSON.stringify(value) ?? 'unset');
  if (was === is) return undefined;
  const hint = /^\.data\.(set|fingerprint)$/.test(path) ? ', so it was made on other data' : '';
  return `its ${path.slice(1)} is ${was}, not ${is}${hint}`;
}

/**
 * A checkpoint is looked for by the recipe as fitted to the data. The first release read some files differently,
 * so if today's reading finds none that was made on it, that release's is tried.
 * @template {{ outline: Outline, sets: Dataset[] }} Prepared
 * @param {import('./training.js').Job} job
 * @param {object} steps
 * @param {(asFirstRelease: boolean) => Promise<Prepared>} steps.prepare
 * @param {(checkpoint: Uint8Array) => string} steps.recipeOf
 * @param {(recipe: Recipe) => Promise<Uint8Array | undefined>} [steps.findCheckpoint]
 * @returns {Promise<Prepared & { checkpoint?: Uint8Array }>}
 */
export async function prepareToResume(job, { prepare, recipeOf, findCheckpoint }) {
  if (!job.seeksCheckpoint) return { ...(await prepare(false)), checkpoint: job.checkpoint };
  /** @type {Prepared[]} */
  let made = [];
  /** @param {boolean} asFirstRelease */
  async function attempt(asFirstRelease) {
    const prepared = await prepare(asFirstRelease);
    const { recipe } = prepared.outline;
    const isRepeat = made.some(({ outline }) => outline.recipe === recipe);
    made.push(prepared);
    const checkpoint = isRepeat ? undefined : await findCheckpoint?.(JSON.parse(recipe));
    const fits = checkpoint && !difference(JSON.parse(recipeOf(checkpoint)), JSON.parse(recipe));
    return { ...prepared, checkpoint, fits };
  }
  const today = attempt(false);
  const fitting = (/** @type {typeof today} */ tried) =>
    tried.then(
      (found) => found.fits && found,
      () => undefined,
    );
  try {
    const chosen = (await fitting(today)) || (job.files && (await fitting(attempt(true)))) || (await today);
    made = made.filter(({ sets }) => sets !== chosen.sets);
    return chosen;
  } finally {
    for (const { sets } of made) for (const set of sets) set.free();
  }
}
