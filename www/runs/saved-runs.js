// The runs that this browser has stored. Every tab shares them, so each change is one transaction.
import { openDB } from 'idb';
import { changed } from './changes.js';

/** @import { Progress } from '../../js/engine/wasm/simd/sdae.js' */
/**
 * What is known of a checkpoint without reading it.
 * @typedef {object} SavedRun
 * @property {string} id
 * @property {string} view the title of the view that made it
 * @property {string} address of that view, with its settings
 * @property {string} name
 * @property {string} recipe JSON, as the view gave it
 * @property {Progress} progress
 * @property {number} savedAt
 * @property {number} bytes
 * @property {string[]} holders the tabs that show it, or did when they were closed
 * @property {boolean} isDismissed a tab has moved on from it, so only its holders reopen it
 */

/** The version of the database is the format of `SavedRun`. */
const FORMAT = 1;

export const savedRuns = {
  /** Newest first. @type {SavedRun[]} */
  list: [],
  /** What to tell the visitor, once. @type {string | undefined} */
  problem: undefined,
};

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');

const TAB_KEY = 'sdae-lab/tab';

/** Survives a reload. It is in session storage only while the page is away, because a duplicated tab gets a copy of that. */
function nameTab() {
  try {
    const name = sessionStorage.getItem(TAB_KEY) ?? newId();
    sessionStorage.removeItem(TAB_KEY);
    addEventListener('pagehide', () => sessionStorage.setItem(TAB_KEY, name));
    addEventListener('pageshow', () => sessionStorage.removeItem(TAB_KEY));
    return name;
  } catch {
    return newId();
  }
}
const TAB = nameTab();

/** @type {ReturnType<typeof openDB> | undefined} */
let database;

/** @typedef {Record<'runs' | 'files', import('idb').IDBPObjectStore<unknown, string[], string, 'readwrite'>>} Stores */

/**
 * @template T
 * @param {(stores: Stores, all: SavedRun[]) => T | Promise<T>} work
 * @returns {Promise<T>}
 */
async function transact(work) {
  database ??= openDB('sdae-lab-runs', FORMAT, {
    upgrade(created) {
      created.createObjectStore('runs', { keyPath: 'id' });
      created.createObjectStore('files');
    },
  });
  const transaction = (await database).transaction(['runs', 'files'], 'readwrite');
  const [runs, files] = ['runs', 'files'].map((name) => transaction.objectStore(name));
  const act = async () => {
    const result = await work({ runs, files }, await runs.getAll());
    return /** @type {const} */ ([result, /** @type {SavedRun[]} */ (await runs.getAll())]);
  };
  // WebKit freezes a page that is left, and its open transaction would block every other page.
  const abort = (/** @type {PageTransitionEvent} */ { persisted }) => persisted && transaction.abort();
  addEventListener('pagehide', abort);
  const [[result, list]] = await Promise.all([act(), transaction.done]).finally(() =>
    removeEventListener('pagehide', abort),
  );
  savedRuns.list = list.sort((a, b) => b.savedAt - a.savedAt);
  return result;
}

/** @param {Stores} stores @param {string} id */
const erase = ({ runs, files }, id) => Promise.all([runs.delete(id), files.delete(id)]);

/** @param {Progress} progress */
export const isFinal = ({ state }) => state === 'done' || state === 'failed';

/** @param {Pick<SavedRun, 'view' | 'recipe'>} a */
const isLike = (a) => (/** @type {SavedRun} */ b) => a.view === b.view && a.recipe === b.recipe;

// Storage that is denied has nothing to list, and the first attempt to store says why.
export const refreshSavedRuns = () => transact(() => {}).then(changed, () => {});

/** @param {SavedRun} run */
const isHeldHere = (run) => run.holders.includes(TAB);

/** @param {Stores} stores @param {SavedRun} run */
const holdHere = ({ runs }, run) => runs.put({ ...run, holders: [...new Set([...run.holders, TAB])] });

/** @param {Stores} stores @param {SavedRun} run @param {boolean} isKept even if no other tab holds it */
function letGo(stores, run, isKept) {
  const holders = run.holders.filter((tab) => tab !== TAB);
  return holders.length > 0 || isKept
    ? stores.runs.put({ ...run, holders, isDismissed: true })
    : erase(stores, run.id);
}

/** Whether `a` makes `b` needless. A tab may come back to a run that is part-way. @param {Pick<SavedRun, 'progress'>} a @param {SavedRun} b */
const supersedes = (a, b) =>
  b.progress.updates <= a.progress.updates &&
  (isFinal(b.progress) ? isFinal(a.progress) : b.holders.length === 0);

/**
 * The run that this tab was showing, or else the newest, unless a tab has moved on from that. This tab now holds it too.
 * @param {Pick<SavedRun, 'view' | 'recipe'>} wanted
 */
export const adopt = (wanted) =>
  transact(async (stores, all) => {
    const alike = all.filter(isLike(wanted)).sort((a, b) => b.savedAt - a.savedAt);
    const run = alike.find(isHeldHere) ?? alike.slice(0, 1).find(({ isDismissed }) => !isDismissed);
    if (!run) return undefined;
    await holdHere(stores, run);
    return { run, file: new Blob([await stores.files.get(run.id)]) };
  });

/** Makes this tab reopen these runs. @param {string[]} ids */
export const hold = (ids) =>
  transact((stores, all) =>
    Promise.all(all.filter(({ id }) => ids.includes(id)).map((run) => holdHere(stores, run))),
  );

/**
 * One recipe has one course, so of two tabs that train the same run, the one further on is kept.
 * @param {Pick<SavedRun, 'id' | 'view' | 'address' | 'name' | 'recipe' | 'progress'>} run
 * @param {Blob} file
 * @param {string[]} [only] the recipes that this tab still wants in that view, if not all
 * @returns {Promise<string>} the id under which it is stored, which is that of a copy that it replaced
 */
export const store = (run, file, only) =>
  put(run, file, file.size, only).catch(async (error) => {
    // Safari's private windows refuse a Blob, and take its bytes.
    if (error?.name !== 'UnknownError') throw error;
    return put(run, await file.arrayBuffer(), file.size, only);
  });

/** @param {Parameters<typeof store>[0]} run @param {Blob | ArrayBuffer} file @param {number} bytes @param {string[]} [only] */
const put = (run, file, bytes, only) =>
  transact(async (stores, all) => {
    const old = all.find(({ id }) => id === run.id);
    if (old && (old.progress.updates > run.progress.updates || isFinal(old.progress))) return old.id;
    const copies = all.filter(isLike(run)).filter((copy) => copy !== old);
    const passed = copies.filter((copy) => supersedes(run, copy));
    const holders = [...new Set([TAB, ...[old, ...passed].flatMap((other) => other?.holders ?? [])])];
    const { id } = old ?? passed.pop() ?? run;
    const unwanted = all.filter((other) => other.view === run.view && only?.includes(other.recipe) === false);
    await Promise.all([
      stores.files.put(file, id),
      stores.runs.put({ ...run, id, savedAt: Date.now(), bytes, holders, isDismissed: false }),
      ...passed.map((copy) => erase(stores, copy.id)),
      ...unwanted.filter(isHeldHere).map((other) => letGo(stores, other, false)),
    ]);
    return id;
  });

const JOURNAL_KEY = 'sdae-lab/releases';

/**
 * Releases that are not yet in the database. Session storage is written at once, so a reload cannot overtake it.
 * @param {(entries: Parameters<typeof release>[]) => Parameters<typeof release>[]} change
 * @returns {Parameters<typeof release>[]} as they were
 */
function editJournal(change) {
  try {
    const entries = JSON.parse(sessionStorage.getItem(JOURNAL_KEY) ?? '[]');
    sessionStorage.setItem(JOURNAL_KEY, JSON.stringify(change(entries)));
    return entries;
  } catch {
    return [];
  }
}

/**
 * This tab no longer shows any run of this recipe.
 * @param {Pick<SavedRun, 'view' | 'recipe'>} left
 * @param {boolean} isKept even if no other tab holds it, unless a copy has got further
 */
export async function release(left, isKept) {
  editJournal((entries) => [...entries, [left, isKept]]);
  await transact(async (stores, all) => {
    const alike = all.filter(isLike(left));
    for (const run of alike.filter(isHeldHere)) {
      const isPassed = alike.some((copy) => !isHeldHere(copy) && supersedes(copy, { ...run, holders: [] }));
      await letGo(stores, run, isKept && !isPassed);
    }
  });
  editJournal((entries) => entries.slice(1));
}

for (const entry of editJournal(() => [])) release(...entry).catch(() => {});

/** @param {string} id @returns {Promise<Blob>} */
export const savedFile = (id) =>
  transact(async ({ files }) => {
    const file = await files.get(id);
    if (!file) throw new Error('it has been deleted');
    return new Blob([file]);
  });

/** @param {string[]} ids */
export const deleteSavedRuns = (ids) =>
  transact((stores) => Promise.all(ids.map((id) => erase(stores, id)))).then(changed);
