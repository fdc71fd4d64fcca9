// The runs that this browser has stored. Every tab shares them, so each change is one transaction.
import { openDB } from 'idb';
import { changed } from './changes.js';

/** @import { Progress } from './wasm/simd/sdae.js' */
/**
 * What is known of a checkpoint without reading it.
 * @typedef {object} SavedRun
 * @property {string} id
 * @property {string} view the title of the view that made it
 * @property {string} name
 * @property {string} recipe JSON, as the view gave it
 * @property {Progress} progress
 * @property {number} savedAt
 * @property {number} bytes
 * @property {string[]} holders the tabs that show it, or did when they were closed
 * @property {string[]} leavers the tabs that have moved on from it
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

/** Survives a reload, and differs between tabs. */
function nameTab() {
  const [key, fresh] = ['sdae-lab/tab', newId()];
  try {
    sessionStorage[key] ??= fresh;
    return /** @type {string} */ (sessionStorage[key]);
  } catch {
    return fresh;
  }
}
const TAB = nameTab();

/** @type {ReturnType<typeof openDB> | undefined} */
let database;

/**
 * @template T
 * @param {(stores: Record<'runs' | 'files', import('idb').IDBPObjectStore<unknown, string[], string, 'readwrite'>>, all: SavedRun[]) => T | Promise<T>} work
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

/** @param {Parameters<Parameters<typeof transact>[0]>[0]} stores @param {string} id */
const erase = ({ runs, files }, id) => Promise.all([runs.delete(id), files.delete(id)]);

/** @param {Progress} progress */
export const isFinal = ({ state }) => state === 'done' || state === 'failed';

/** @param {Pick<SavedRun, 'view' | 'recipe'>} a */
const isLike = (a) => (/** @type {SavedRun} */ b) => a.view === b.view && a.recipe === b.recipe;

// Storage that is denied has nothing to list, and the first attempt to store says why.
export const refreshSavedRuns = () => transact(() => {}).then(changed, () => {});

/**
 * The run that this tab was showing, or else the newest that another tab was. This tab now holds it too.
 * @param {Pick<SavedRun, 'view' | 'recipe'>} wanted
 */
export const adopt = (wanted) =>
  transact(async ({ runs, files }, all) => {
    const shown = all.filter(isLike(wanted)).filter(({ holders }) => holders.length > 0);
    const hasMovedOn = all.filter(isLike(wanted)).some(({ leavers }) => leavers.includes(TAB));
    const newest = hasMovedOn ? undefined : shown.sort((a, b) => b.savedAt - a.savedAt)[0];
    const run = shown.find(({ holders }) => holders.includes(TAB)) ?? newest;
    if (!run) return undefined;
    await runs.put({ ...run, holders: [...new Set([...run.holders, TAB])] });
    return { run, file: new Blob([await files.get(run.id)]) };
  });

/**
 * One recipe has one course, so of two tabs that train the same run, the one further on is kept.
 * @param {Pick<SavedRun, 'id' | 'view' | 'name' | 'recipe' | 'progress'>} run
 * @param {Blob} file
 * @returns {Promise<string>} the id under which it is stored, which is that of a copy that it replaced
 */
export const store = (run, file) =>
  put(run, file, file.size).catch(async (error) => {
    // Safari's private windows refuse a Blob, and take its bytes.
    if (error?.name !== 'UnknownError') throw error;
    return put(run, await file.arrayBuffer(), file.size);
  });

/** @param {Parameters<typeof store>[0]} run @param {Blob | ArrayBuffer} file @param {number} bytes */
const put = (run, file, bytes) =>
  transact(async (stores, all) => {
    const old = all.find(({ id }) => id === run.id);
    if (old && (old.progress.updates > run.progress.updates || isFinal(old.progress))) return old.id;
    // Copies that this one has caught up with go, unless a tab may come back to one that is part-way.
    const passed = all
      .filter(isLike(run))
      .filter(({ id, progress }) => id !== run.id && progress.updates <= run.progress.updates)
      .filter(({ holders, progress }) => (isFinal(progress) ? isFinal(run.progress) : holders.length === 0));
    const holders = [...new Set([TAB, ...[old, ...passed].flatMap((other) => other?.holders ?? [])])];
    const { id, leavers } = old ?? passed.pop() ?? { id: run.id, leavers: [] };
    await Promise.all([
      stores.files.put(file, id),
      stores.runs.put({ ...run, id, savedAt: Date.now(), bytes, holders, leavers }),
      ...passed.map((copy) => erase(stores, copy.id)),
    ]);
    return id;
  });

/**
 * This tab no longer shows any run of this recipe.
 * @param {Pick<SavedRun, 'view' | 'recipe'>} left
 * @param {boolean} isKept even if no other tab holds it
 */
export const release = (left, isKept) =>
  transact(async (stores, all) => {
    for (const run of all.filter(isLike(left)).filter(({ holders }) => holders.includes(TAB))) {
      const holders = run.holders.filter((tab) => tab !== TAB);
      if (holders.length === 0 && !isKept) await erase(stores, run.id);
      else await stores.runs.put({ ...run, holders, leavers: [...new Set([...run.leavers, TAB])] });
    }
  });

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
