// In the worker: reads the visitor's files, and holds the data set that was last asked for.

/** @import { Engine } from '../../js/engine/load.js' */
/** @import { OwnSet } from './own-data.js' */
/** @import { DataSummary, ImportOptions, OwnData, Question } from '../../js/engine/wasm/simd/sdae.js' */

/** The engine's own limit, checked before so much is read into memory. */
const MAX_FILE_BYTES = 1e9;

/**
 * This frees nothing, since wasm memory never shrinks: it is for a worker that is ended afterwards.
 * @param {Engine} engine @param {File[]} files @param {ImportOptions} options
 * @param {string} [wanted] a fingerprint that a link or a run names
 * @returns {Promise<{ summary: DataSummary, file: Blob } | { question: Question }>}
 */
export async function importFiles(engine, files, options, wanted) {
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_FILE_BYTES)
    throw new Error('the files pass the limit of 1 GB in all: gzip them, or use fewer rows');
  const importer = new engine.Importer();
  for (const file of files) importer.add(file.name, new Uint8Array(await file.arrayBuffer()));
  try {
    const own = importer.read(options, wanted);
    return { summary: own.summary(), file: new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (own.pack())]) };
  } catch (error) {
    // An error's own fields do not cross to the page.
    const { question } = /** @type {{ question?: Question }} */ (error);
    if (question) return { question };
    throw error instanceof WebAssembly.RuntimeError
      ? new Error('this device has too little memory for them')
      : error;
  }
}

/** @type {{ fingerprint: string, ink?: string, own: OwnData } | undefined} */
let held;
/** Callers take turns, so that the data is unpacked once and is not replaced under them. @type {Promise<unknown>} */
let turn = Promise.resolve();

/** Runs keep their own share of the images, so replacing the data harms none.
 * @template T @param {Engine} engine @param {OwnSet} set @param {(own: OwnData) => T} work */
export function withOwnData(engine, { summary: { fingerprint, classes, ink }, file }, work) {
  const done = turn.then(async () => {
    // Digits and their inverted copy have one fingerprint.
    if (held?.fingerprint !== fingerprint || held.ink !== ink) {
      held?.own.free();
      held = undefined;
      const bytes = new Uint8Array(await file.arrayBuffer());
      held = { fingerprint, ink, own: engine.OwnData.unpack(fingerprint, classes, bytes, ink) };
    }
    return work(held.own);
  });
  turn = done.catch(() => {});
  return done;
}
