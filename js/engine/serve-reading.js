// The worker's end of `readFiles` in reading.js.
import { kindOf, messageOf, typed } from './errors.js';
import start, { Importer } from './wasm/readers/sdae.js';

/** @import { TypedError } from './errors.js' */
/** @typedef {{ size: number, read: (start: number, end: number) => Uint8Array }} OpenFile */
/** @typedef {(source: any) => OpenFile | Promise<OpenFile>} Open */

/** One build serves everywhere, so that a picture always gives the same pixels. */
const WASM = new URL('./wasm/readers/sdae_bg.wasm', import.meta.url);
/** Files that are asked for at once. Handing one over holds up a page for a moment. */
const BATCH = 50;
const WINDOW_BYTES = 1 << 22;

/** @param {Uint8Array} bytes @returns {OpenFile} */
export const inMemory = (bytes) => ({ size: bytes.length, read: (start, end) => bytes.subarray(start, end) });

/** A zip is read in many small pieces, which this serves from a few large ones. @param {OpenFile} file */
function windowed({ size, read }) {
  let [from, window] = [0, /** @type {Uint8Array} */ (new Uint8Array())];
  return (/** @type {number} */ start, /** @type {number} */ end) => {
    if (start < from || start >= from + window.length)
      [from, window] = [start, read(start, Math.min(size, start + WINDOW_BYTES))];
    return window.subarray(start - from, end - from);
  };
}

/** @param {Importer} importer @param {string[]} names @param {(wanted: number[]) => Promise<unknown[]>} ask @param {Open} open */
async function addAll(importer, names, ask, open) {
  importer.expect(names);
  let next = 0;
  /** @param {string} name @param {unknown} source */
  async function opened(name, source) {
    try {
      return { name, file: await open(source) };
    } catch (cause) {
      return { name, file: typed('data', `cannot read ${name}: ${messageOf(cause)}`) };
    }
  }
  async function nextBatch() {
    /** @type {number[]} */
    const wanted = [];
    for (; next < names.length && wanted.length < BATCH; next++)
      if (importer.wants(names[next])) wanted.push(next);
    const sources = wanted.length > 0 ? await ask(wanted) : [];
    return sources.map((source, at) => opened(names[wanted[at]], source));
  }
  // One batch is handed over while the one before it is read.
  for (let batch = await nextBatch(); batch.length > 0; ) {
    const coming = nextBatch();
    for await (const { name, file } of batch) {
      if (!importer.wants(name)) continue;
      if (file instanceof Error) throw file;
      importer.add(name, file.size, windowed(file));
    }
    batch = await coming;
  }
}

/**
 * @param {{ postMessage(message: unknown, transfer?: any): void, addEventListener(type: 'message', listener: (event: any) => void): void }} port
 * @param {(url: URL) => Promise<BufferSource>} readWasm
 * @param {Open} open
 */
export function serveReading(port, readWasm, open) {
  const started = readWasm(WASM)
    .then((bytes) => start({ module_or_path: bytes }))
    .catch((cause) => typed('download', `the file readers did not load: ${messageOf(cause)}`));
  /** @type {((sources: unknown[]) => void) | undefined} */
  let answer;
  /** @param {number[]} wanted @returns {Promise<unknown[]>} */
  const ask = (wanted) =>
    new Promise((resolve) => {
      answer = resolve;
      port.postMessage({ wanted });
    });
  port.addEventListener('message', async ({ data }) => {
    if (answer) return answer(data);
    const { names, options, pictureSide, method, args } = data;
    try {
      const outcome = await started;
      if (outcome instanceof Error) throw outcome;
      const importer = new Importer(options, pictureSide);
      await addAll(importer, names, ask, open);
      const value = /** @type {any} */ (importer)[method](...args);
      port.postMessage({ value }, [(value.bytes ?? value.tiles.pixels).buffer]);
    } catch (error) {
      const { message, kind, question } = kindOf(error)
        ? /** @type {TypedError} */ (error)
        : typed('crash', 'the readers crashed on these files, probably for want of memory');
      port.postMessage({ refusal: { message, kind, question } });
    }
  });
}
