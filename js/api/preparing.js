// Checks a run's recipe, loads its data, and finds its checkpoint.
import { dialReader, readShipped } from '#platform';
import { newId } from '../engine/connection.js';
import { blame } from '../engine/errors.js';
import { fingerprintIn } from '../engine/fingerprint.js';
import { readFiles } from '../engine/reading.js';
import { recipeJson, withValue } from '../engine/recipes.js';
import { shardFiles, TEST_SHARD, trainingShards } from '../engine/shards.js';

/** @import { Connection } from '../engine/connection.js' */
/** @import { DataSummary } from '../engine/wasm/readers/sdae.js' */
/** @import { Outline } from '../engine/wasm/simd/sdae.js' */
/** @import { Job } from './training.js' */
/** The caller closes `own.id`. @typedef {{ outline: Outline, own?: { id: number, summary: DataSummary }, checkpoint?: Uint8Array }} Prepared */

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

/** @param {string} recipe @param {number | undefined} seed */
function withSeed(recipe, seed) {
  if (seed === undefined) return recipe;
  if (!Number.isInteger(seed)) throw new Error(`seed must be a whole number, not ${seed}`);
  try {
    const fields = JSON.parse(recipe);
    return fields.constructor === Object ? recipeJson({ ...fields, seed }) : recipe;
  } catch {
    // The engine refuses it next, and says where the fault is.
    return recipe;
  }
}

/** @param {Connection} engine @param {Uint8Array} checkpoint */
const recipeOf = (engine, checkpoint) =>
  engine.compute('checkpointRecipe', checkpoint).catch(blame('the checkpoint'));

/** How a checkpoint's run differs from this one, if it does. @param {Connection} engine @param {Prepared} prepared */
export const misfit = async (engine, { outline, checkpoint }) =>
  checkpoint && difference(JSON.parse(await recipeOf(engine, checkpoint)), JSON.parse(outline.recipe));

/** @param {Connection} engine @param {Job} job @returns {Promise<Prepared>} */
async function load(engine, { recipe, seed, files, read, checkpoint }, asFirstRelease = false) {
  const saved = checkpoint && (await recipeOf(engine, checkpoint));
  const text = withSeed(recipe ?? saved ?? '', seed);
  if (!files) {
    const outline = await engine.compute('outline', text);
    const shards = outline.images > 0 ? [...trainingShards(outline.images), TEST_SHARD] : [];
    await engine.addShards(shards, async (shard, add) =>
      add(await Promise.all(shardFiles(shard).map(readShipped))),
    );
    return { outline, checkpoint };
  }
  const { summary, bytes } = await (asFirstRelease
    ? readFiles(dialReader, files, { options: read }, 'readAsFirstRelease')
    : readFiles(dialReader, files, { options: read }, 'read', fingerprintIn(saved ?? text)));
  const own = { id: newId(), summary };
  try {
    await engine.call('openData', own.id, summary, bytes);
    // A checkpoint's recipe is as it was trained: the run itself says if this is other data.
    const fitted =
      recipe === undefined ? { recipe: text, changes: [] } : await engine.call('fit', own.id, text);
    // The first release never centred, so its runs go on without.
    const isUncentred = asFirstRelease || (saved && !JSON.parse(saved).data.centre);
    const asTrained = isUncentred
      ? recipeJson(withValue(JSON.parse(fitted.recipe), 'data.centre', JSON.parse(text).data?.centre))
      : fitted.recipe;
    own.summary.notes.push(
      ...fitted.changes.filter((change) => !(isUncentred && change.startsWith('data.centre'))),
    );
    return { outline: await engine.compute('outline', asTrained), own, checkpoint };
  } catch (error) {
    engine.close(own.id);
    throw error;
  }
}

/**
 * A checkpoint is looked for by the recipe as fitted to the data. The first release read some files differently,
 * so if today's reading finds none that was made on it, that release's is tried.
 * @param {Connection} engine
 * @param {Job} job
 * @returns {Promise<Prepared>}
 */
export async function prepare(engine, job) {
  const { findCheckpoint } = job;
  if (!findCheckpoint) return load(engine, job);
  /** @type {Prepared[]} */
  const made = [];
  /** @param {boolean} asFirstRelease */
  const attempt = async (asFirstRelease) => {
    const prepared = await load(engine, job, asFirstRelease);
    const { recipe } = prepared.outline;
    const isRepeat = made.some(({ outline }) => outline.recipe === recipe);
    made.push(prepared);
    if (!isRepeat) prepared.checkpoint = await findCheckpoint(JSON.parse(recipe));
    return prepared;
  };
  /** @param {Promise<Prepared>} tried */
  const fitting = (tried) =>
    tried
      .then(async (found) => (found.checkpoint && !(await misfit(engine, found)) ? found : undefined))
      .catch(() => undefined);
  const today = attempt(false);
  /** @type {Prepared | undefined} */
  let chosen;
  try {
    chosen = (await fitting(today)) ?? (job.files && (await fitting(attempt(true)))) ?? (await today);
    return chosen;
  } finally {
    for (const { own } of made) if (own && own !== chosen?.own) engine.close(own.id);
  }
}
