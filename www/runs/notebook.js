// The Lab's entries: what each run or sweep is called, and which runs belong together. saved-runs.js has the runs.
import { changed } from './changes.js';
import { Database } from './database.js';

/**
 * @typedef {object} Entry
 * @property {string} id the keys of its runs, a line each
 * @property {number} number in the order in which they were begun
 * @property {string} name
 * @property {string} [address] of a sweep
 * @property {{ key: string, name: string, recipe: string }[]} runs
 */

/** The version of the database is the format of `Entry`. */
const FORMAT = 1;

export const notebook = {
  /** By id. If storage is denied, they last as long as this page. @type {Map<string, Entry>} */
  entries: new Map(),
  isListed: false,
};

const database = new Database('sdae-lab-notebook', FORMAT, {
  upgrade: (created) => void created.createObjectStore('entries', { keyPath: 'id' }),
});

/** Changes that are on their way to storage. A listing from before them is out of date. */
let writing = 0;

/**
 * Makes a change, and catches up with what any tab has stored.
 * @param {(store: import('idb').IDBPObjectStore<unknown, string[], 'entries', 'readwrite'>) => unknown} [work]
 */
export async function syncNotebook(work) {
  writing++;
  /** @type {Entry[] | undefined} */
  const stored = await database
    .transact(['entries'], async (transaction) => {
      const store = transaction.objectStore('entries');
      await work?.(store);
      return store.getAll();
    })
    .catch(() => undefined);
  if (--writing === 0 && stored) notebook.entries = new Map(stored.map((entry) => [entry.id, entry]));
  notebook.isListed = true;
  changed();
}

/** @param {{ key: string }[]} runs */
export const entryId = (runs) => runs.map(({ key }) => key).join('\n');

/** Another tab may have begun the same one, and named it. @param {(number: number) => string} nameOf @param {Pick<Entry, 'runs' | 'address'>} draft */
export function beginEntry(nameOf, draft) {
  const number = 1 + Math.max(0, ...[...notebook.entries.values()].map((entry) => entry.number));
  const entry = { ...draft, id: entryId(draft.runs), number, name: nameOf(number) };
  notebook.entries.set(entry.id, entry);
  syncNotebook(async (store) => (await store.getKey(entry.id)) ?? store.put(entry));
}

/** @param {Entry} entry */
export function updateEntry(entry) {
  notebook.entries.set(entry.id, entry);
  syncNotebook((store) => store.put(entry));
}

/** @param {Entry[]} entries */
export function removeEntries(entries) {
  for (const { id } of entries) notebook.entries.delete(id);
  syncNotebook((store) => Promise.all(entries.map(({ id }) => store.delete(id))));
}
