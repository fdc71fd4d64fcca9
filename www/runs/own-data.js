// The visitor's data sets, which this browser stores so that runs on them outlive a reload.
import { typed } from '../../js/engine/errors.js';
import { describeData, subjectOf } from '../../js/engine/fingerprint.js';
import fashion from '../data/fashion/set.json';
import { changed } from './changes.js';
import { causeOf, Database, withFile } from './database.js';

/** @import { DataSummary } from '../../js/engine/wasm/readers/sdae.js' */
/**
 * @typedef {object} OwnSet
 * @property {string} name
 * @property {DataSummary} summary
 * @property {Blob} file as the file readers packed it
 * @property {string[]} [classNames] shown in place of those in the files, which the fingerprint is of
 */

/** The version of the database is the format of `OwnSet`. */
const FORMAT = 1;
/** @type {string} */
const STORE = 'sets';

/** The site has it, so that a link can name it to someone who has not loaded it. */
export const FASHION = { name: 'Fashion-MNIST', fingerprint: fashion.fingerprint };

export const ownData = {
  /** By fingerprint. @type {Map<string, OwnSet>} */
  sets: new Map(),
  /** Those that storage refused, which last as long as this page. @type {Set<string>} */
  unstored: new Set(),
  /** Why it did. @type {string | undefined} */
  problem: undefined,
  isListed: false,
};

/** Undefined for data that cannot be had. @param {string} fingerprint */
export const nameOfData = (fingerprint) =>
  ownData.sets.get(fingerprint)?.name ?? (fingerprint === FASHION.fingerprint ? FASHION.name : undefined);

/** By label. @param {string | undefined} fingerprint */
export function classNamesOf(fingerprint = '') {
  const set = ownData.sets.get(fingerprint);
  return set?.classNames ?? (fingerprint === FASHION.fingerprint ? fashion.classNames : set?.summary.classes);
}

/** @param {import('../../js/engine/fingerprint.js').Subject} subject */
export const withNames = (subject) => ({ ...subject, names: classNamesOf(subject.fingerprint) });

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

/** @type {Promise<void> | undefined} */
let fetching;

function keepFashion() {
  fetching ??= import('./fashion.js')
    .catch(() => Promise.reject(typed('download', `Could not load ${FASHION.name}.`)))
    .then(({ fetchFashion }) => fetchFashion(FASHION.fingerprint))
    .then((set) => void keepOwnData({ ...set, name: FASHION.name }))
    .finally(() => {
      fetching = undefined;
    });
  return fetching;
}

/** @param {string} fingerprint */
export async function findOwnData(fingerprint) {
  if (!ownData.sets.has(fingerprint)) await listOwnData();
  if (!ownData.sets.has(fingerprint) && fingerprint === FASHION.fingerprint) await keepFashion();
  return ownData.sets.get(fingerprint) ?? Promise.reject(missing(fingerprint));
}

/** It can be used at once, and whether or not storage takes it. @param {OwnSet} set */
export async function keepOwnData(set) {
  const { fingerprint } = set.summary;
  ownData.sets.set(fingerprint, set);
  ownData.unstored.add(fingerprint);
  ownData.problem = undefined;
  changed();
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
