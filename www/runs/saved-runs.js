// The runs that this browser has stored. Every tab shares them, so each change is one transaction.
import { canonical } from '../../js/engine/recipes.js';
import { changed } from './changes.js';
import { Database, withFile } from './database.js';

/** @import { Progress } from '../../js/engine/wasm/simd/sdae.js' */
/**
 * What is known of a checkpoint without reading it.
 * @typedef {object} SavedRun
 * @property {string} id
 * @property {string} key what it is: its route, and its recipe, which names its data
 * @property {string} route the id of the view that made it
 * @property {string} view its title
 * @property {string} address with its settings
 * @property {string} name
 * @property {string} recipe JSON, as the view gave it
 * @property {Progress} progress
 * @property {number} savedAt
 * @property {number} usedAt
 * @property {number} bytes
 * @property {boolean} isDismissed it was reset, so only a tab that was showing it reopens it
 */

/** The version of the database is the format of `SavedRun`. */
const FORMAT = 2;
/** The lessons' runs that were used longest ago go when there are more than this. The Lab's never do. */
const LESSON_LIMITS = { runs: 80, bytes: 400e6 };
const PATIENCE_MS = 3000;
const BLOCKED =
  'Runs cannot be stored or reopened yet. If another tab has an earlier release of this page, close that tab and keep this one open.';

export const savedRuns = {
  /** Newest first. @type {SavedRun[]} */
  list: [],
  /** What to tell the visitor, once. @type {string | undefined} */
  problem: undefined,
};

export const newRunId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');

/** @param {string} route @param {string} recipe */
export const keyOf = (route, recipe) => `${route} ${canonical(recipe)}`;

/** Format 1 knew a view by its title, listed the tabs that held a run, and dismissed a Lab run that was only left. @param {any} old @returns {SavedRun} */
function fromFormat1({ holders: _, ...run }) {
  const route = run.address.match(/^#\/([^?]*)/)[1];
  return {
    ...run,
    route,
    key: keyOf(route, run.recipe),
    usedAt: run.savedAt,
    isDismissed: run.isDismissed && route !== 'lab',
  };
}

/** Until the database has answered, it may be waiting for another tab, and only the first in the queue is told so. */
let hasAnswered = false;

function sayBlocked() {
  savedRuns.problem = BLOCKED;
  changed();
}

/** Resolves when it is no longer worth waiting: storage must not hold up training. @returns {Promise<undefined>} */
export const storageIsStuck = () =>
  new Promise((resolve) =>
    setTimeout(
      () => {
        if (!hasAnswered) sayBlocked();
        resolve(undefined);
      },
      savedRuns.problem === BLOCKED ? 0 : (hasAnswered ? 3 : 1) * PATIENCE_MS,
    ),
  );

const database = new Database('sdae-lab-runs', FORMAT, {
  async upgrade(base, from, _, transaction) {
    if (from === 0) {
      base.createObjectStore('runs', { keyPath: 'id' });
      base.createObjectStore('files');
    }
    const runs = transaction.objectStore('runs');
    for (const old of await runs.getAll()) runs.put(fromFormat1(old));
  },
  blocked: sayBlocked,
});

/** @typedef {Record<'runs' | 'files', import('idb').IDBPObjectStore<unknown, string[], string, 'readwrite'>>} Stores */

/**
 * @template T
 * @param {(stores: Stores, all: SavedRun[]) => T | Promise<T>} work
 * @returns {Promise<T>}
 */
async function transact(work) {
  const [result, list] = await database
    .transact(['runs', 'files'], async (transaction) => {
      const [runs, files] = ['runs', 'files'].map((name) => transaction.objectStore(name));
      const result = await work({ runs, files }, await runs.getAll());
      return /** @type {const} */ ([result, /** @type {SavedRun[]} */ (await runs.getAll())]);
    })
    .finally(() => {
      hasAnswered = true;
      if (savedRuns.problem === BLOCKED) savedRuns.problem = undefined;
    });
  savedRuns.list = list.sort((a, b) => b.savedAt - a.savedAt);
  return result;
}

/** @param {Stores} stores @param {string} id */
const erase = ({ runs, files }, id) => Promise.all([runs.delete(id), files.delete(id)]);

/** @param {Progress} progress */
export const isFinal = ({ state }) => state === 'done' || state === 'failed';

/** One recipe has one course. @param {Pick<SavedRun, 'progress'>} a @param {Pick<SavedRun, 'progress'>} b */
const isAsFar = ({ progress: a }, { progress: b }) => a.updates >= b.updates && (isFinal(a) || !isFinal(b));

// Storage that is denied has nothing to list, and the first attempt to store says why.
export const refreshSavedRuns = () => transact(() => {}).then(changed, () => {});

/** Gives the run that `choose` picks with its file, and marks it as used. @param {(all: SavedRun[]) => SavedRun | undefined} choose */
export const takeOut = (choose) =>
  transact(async ({ runs, files }, all) => {
    const run = choose(all);
    if (!run) return undefined;
    await runs.put({ ...run, usedAt: Date.now() });
    return { ...run, file: new Blob([await files.get(run.id)]) };
  });

/** @param {SavedRun[]} all */
function excess(all) {
  let bytes = 0;
  return all
    .filter(({ route }) => route !== 'lab')
    .sort((a, b) => b.usedAt - a.usedAt)
    .filter((run, index) => {
      bytes += run.bytes;
      return index > 0 && (index >= LESSON_LIMITS.runs || bytes > LESSON_LIMITS.bytes);
    });
}

/**
 * Of two tabs that train the same run, the one further on is kept.
 * @param {Omit<SavedRun, 'savedAt' | 'usedAt' | 'bytes' | 'isDismissed'>} run
 * @param {Blob} file
 */
export const store = (run, file) =>
  withFile(file, (content) =>
    transact(async (stores, all) => {
      const old = all.find(({ id }) => id === run.id);
      if (old && isAsFar(old, run) && !isAsFar(run, old)) return;
      const now = Date.now();
      const record = { ...run, savedAt: now, usedAt: now, bytes: file.size, isDismissed: false };
      const others = all.filter((other) => other !== old);
      const passed = others.filter((other) => other.key === run.key && isAsFar(run, other));
      const unwanted = [...passed, ...excess([record, ...others.filter((other) => !passed.includes(other))])];
      // The file goes first: if it is refused, nothing else has been asked for.
      await stores.files.put(content, run.id);
      await Promise.all([stores.runs.put(record), ...unwanted.map(({ id }) => erase(stores, id))]);
    }),
  );

/** Keeps the runs of a key from reopening by themselves. @param {string} key */
export const dismiss = (key) =>
  transact(({ runs }, all) =>
    Promise.all(all.filter((run) => run.key === key).map((run) => runs.put({ ...run, isDismissed: true }))),
  );

/** @param {string} id */
export async function savedFile(id) {
  const found = await takeOut((all) => all.find((run) => run.id === id));
  if (!found) throw new Error('it has been deleted');
  return found.file;
}

/** @param {string[]} ids */
export const deleteSavedRuns = (ids) =>
  transact((stores) => Promise.all(ids.map((id) => erase(stores, id)))).then(changed);
