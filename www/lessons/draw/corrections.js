// The visitor's corrections: kept in the browser, and taught to whichever model is reading.
import { get, update } from 'idb-keyval';
import { changed } from '../../engine/changes.js';
import { Run } from '../../engine/run.js';

/** @import { Remote } from '../../engine/remote.js' */
/** @import { Drawing } from '../../engine/wasm/simd/sdae.js' */
/** @typedef {{ id: number, label: number, strokes: Drawing }} Correction */

/** The name carries the format: a list of `Correction`, with coordinates from 0 to 1. */
const KEY = 'sdae-lab/corrections/1';
export const MAX_CORRECTIONS = 200;

export const corrections = {
  /** @type {Correction[]} */
  list: [],
  /** False once the browser has refused to store them. */
  isKept: true,
};

/** @param {() => Promise<unknown>} work */
async function withStorage(work) {
  try {
    await work();
    corrections.list = (await get(KEY)) ?? [];
  } catch {
    corrections.isKept = false;
  }
  changed();
}

/** The change is made to what is stored, in one transaction, so two tabs lose nothing. @param {(list: Correction[]) => Correction[]} change */
function edit(change) {
  corrections.list = change(corrections.list);
  changed();
  if (corrections.isKept) withStorage(() => update(KEY, (list = []) => change(list)));
}

/** @param {Drawing} strokes @param {number} label */
export function addCorrection(strokes, label) {
  const correction = { id: Math.random(), label, strokes };
  // Naming the same drawing again replaces its label.
  edit((list) => [
    ...list.filter((old) => JSON.stringify(old.strokes) !== JSON.stringify(strokes)),
    correction,
  ]);
}

/** @param {Correction[]} unwanted */
export const removeCorrections = (unwanted) =>
  edit((list) => list.filter(({ id }) => !unwanted.some((one) => one.id === id)));

withStorage(async () => {});

/** @type {{ key: string, run?: Run }} */
let tuning = { key: '' };

/** The run that is teaching, or has taught, the corrections to `base`. A model that is still training is left alone.
 * @param {Remote} base */
export function tunedRun(base) {
  const list = corrections.list.slice(-MAX_CORRECTIONS);
  const key =
    list.length > 0 && base.isOpen && !base.isBusy
      ? `${base.id} ${base.version} ${list.map(({ id }) => id)}`
      : '';
  if (key !== tuning.key) {
    tuning.run?.close();
    tuning = { key };
    const own = tuning;
    const start = (/** @type {Uint8Array} */ model) => {
      if (own !== tuning) return;
      own.run = new Run('With your corrections', { model, corrections: list }, own);
      own.run.train();
    };
    if (key) base.watch(base.ask('save').then(start));
  }
  return tuning.run;
}
