// The visitor's data sets, which this browser stores so that runs on them outlive a reload.
import { typed } from '../../js/engine/errors.js';
import { describeData, subjectOf } from '../../js/engine/fingerprint.js';
import { changed } from './changes.js';
import { causeOf, Database, withFile } from './database.js';

/** @import { DataSummary } from '../../js/engine/wasm/simd/sdae.js' */
/** `file` is what `OwnData.pack` wrote. @typedef {{ name: string, summary: DataSummary, file: Blob }} OwnSet */

/** The version of the database is the format of `OwnSet`. */
const FORMAT = 1;
/** @type {string} */
const STORE = 'sets';

export const ownData = {
  /** By fingerprint. @type {Map<string, OwnSet>} */
  sets: new Map(),
  /** Those that storage refused, which last as long as this page. @type {Set<string>} */
  unstored: new Set(),
  /** Why it did. @type {string | undefined} */
  problem: undefined,
  isListed: false,
};

/** Loading the files, here or in another tab, will mend it. @param {string} fingerprint */
const missing = (fingerprint) =>
  typed(
    'missing-data',
    `This needs data that is not in this browser: ${describeData(subjectOf(fingerprint))}. Links and model files hold only the data’s fingerprint, never its images.`,
  );

const database = new Database('sdae-lab-data', FORMAT, {
  upgrade: (created) => void created.createObjectStore(STORE, { keyPath: 'summary.fingerprint' }),
});

/** @template T @param {(sets: import('idb').IDBPObjectStore<unknown, string[], string, 'readwrite'>) => Promise<T>} work */
const withSets = (work) => database.transact([STORE], (transaction) => work(transaction.objectStore(STORE)));

/** Catches up with what any tab has stored. Storage that is denied holds nothing. */
export async function listOwnData() {
  const records = await withSets((sets) => sets.getAll()).catch(() => []);
  /** @type {OwnSet[]} */
  const stored = records.map((set) => ({ ...set, file: new Blob([set.file]) }));
  const unstored = [...ownData.sets.values()].filter(({ summary }) =>
    ownData.unstored.has(summary.fingerprint),
  );
  ownData.sets = new Map([...stored, ...unstored].map((set) => [set.summary.fingerprint, set]));
  ownData.isListed = true;
  changed();
}

/** @param {string} fingerprint */
export async function findOwnData(fingerprint) {
  if (!ownData.sets.has(fingerprint)) await listOwnData();
  return ownData.sets.get(fingerprint) ?? Promise.reject(missing(fingerprint));
}

/** It can be used at once, and whether or not storage takes it. @param {OwnSet} set */
export async function keepOwnData(set) {
  const { fingerprint } = set.summary;
  ownData.sets.set(fingerprint, set);
  ownData.unstored.add(fingerprint);
  ownData.problem = undefined;
  try {
    await withFile(set.file, (file) => withSets((sets) => sets.put({ ...set, file })));
    ownData.unstored.delete(fingerprint);
  } catch (error) {
    ownData.problem = `${causeOf(error)}, so you would have to load the files again after a reload. Training works as usual.`;
  }
  changed();
}

/** @param {string} fingerprint */
export async function removeOwnData(fingerprint) {
  if (!ownData.unstored.delete(fingerprint)) await withSets((sets) => sets.delete(fingerprint));
  ownData.problem = undefined;
  await listOwnData();
}
