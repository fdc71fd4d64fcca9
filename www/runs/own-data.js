// The visitor's data sets, which this browser stores so that runs on them outlive a reload.
import { openDB } from 'idb';
import { changed } from './changes.js';
import { describeData, subjectOf } from '../../js/engine/fingerprint.js';

/** @import { DataSummary } from '../../js/engine/wasm/simd/sdae.js' */
/** `file` is what `OwnData.pack` wrote. @typedef {{ name: string, summary: DataSummary, file: Blob }} OwnSet */

/** The version of the database is the format of `OwnSet`. */
const FORMAT = 1;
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

/** Loading the files, here or in another tab, will mend it. */
export class MissingDataError extends Error {
  /** @param {string} fingerprint */
  constructor(fingerprint) {
    super(
      `This needs data that is not in this browser: ${describeData(subjectOf(fingerprint))}. Links and model files hold only the data’s fingerprint, never its images.`,
    );
  }
}

/** @type {ReturnType<typeof openDB> | undefined} */
let opening;

async function database() {
  opening ??= openDB('sdae-lab-data', FORMAT, {
    upgrade: (created) => void created.createObjectStore(STORE, { keyPath: 'summary.fingerprint' }),
  });
  return opening;
}

/** Catches up with what any tab has stored. Storage that is denied holds nothing. */
export async function listOwnData() {
  /** @type {OwnSet[]} */
  const stored = await database()
    .then((base) => base.getAll(STORE))
    .catch(() => []);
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
  return ownData.sets.get(fingerprint) ?? Promise.reject(new MissingDataError(fingerprint));
}

/** It can be used at once, and whether or not storage takes it. @param {OwnSet} set */
export async function keepOwnData(set) {
  const { fingerprint } = set.summary;
  ownData.sets.set(fingerprint, set);
  ownData.unstored.add(fingerprint);
  ownData.problem = undefined;
  try {
    await (await database()).put(STORE, set);
    ownData.unstored.delete(fingerprint);
  } catch (error) {
    const isFull = /** @type {Error | undefined} */ (error)?.name === 'QuotaExceededError';
    const cause = isFull
      ? 'This browser’s storage is full'
      : 'This browser does not let the page store your data';
    ownData.problem = `${cause}, so you would have to load the files again after a reload. Training works as usual.`;
  }
  changed();
}

/** @param {string} fingerprint */
export async function removeOwnData(fingerprint) {
  if (!ownData.unstored.delete(fingerprint)) await (await database()).delete(STORE, fingerprint);
  ownData.problem = undefined;
  await listOwnData();
}
