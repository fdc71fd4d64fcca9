// The worker's end of `readFiles` in reading.js.
import { kindOf, messageOf, typed } from './errors.js';
import start, { Importer } from './wasm/readers/sdae.js';

/** @import { TypedError } from './errors.js' */
/** @import { DataFile } from './reading.js' */
/** @typedef {{ size: number, read: (start: number, end: number) => Uint8Array }} OpenFile */
/** @typedef {(source: any) => OpenFile | Promise<OpenFile>} Open */

/** One build serves everywhere, so that a picture always gives the same pixels. */
const WASM = new URL('./wasm/readers/sdae_bg.wasm', import.meta.url);
/** Files that are being opened at once. */
const AHEAD = 64;
const WINDOW_BYTES = 1 << 22;
const REPORT_MS = 100;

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

/** @param {Importer} importer @param {DataFile[]} files @param {Open} open @param {(files: number) => void} report */
async function addAll(importer, files, open, report) {
  importer.expect(files.map(({ name }) => name));
  // What a folder itself holds may show that its subfolders need not be read.
  const byDepth = files.map((file) => ({ ...file, depth: file.name.split('/').length }));
  byDepth.sort((a, b) => a.depth - b.depth);
  /** @param {DataFile} file */
  async function opened({ name, source }) {
    try {
      return importer.wants(name) ? await open(source) : undefined;
    } catch (cause) {
      return typed('data', `cannot read ${name}: ${messageOf(cause)}`);
    }
  }
  const coming = byDepth.slice(0, AHEAD).map(opened);
  let reported = performance.now();
  for (const [index, { name }] of byDepth.entries()) {
    if (index + AHEAD < byDepth.length) coming.push(opened(byDepth[index + AHEAD]));
    const file = await coming.shift();
    if (!file || !importer.wants(name)) continue;
    if (file instanceof Error) throw file;
    importer.add(name, file.size, windowed(file));
    if (performance.now() < reported + REPORT_MS) continue;
    reported = performance.now();
    report(index + 1);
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
  /** @type {DataFile[]} */
  const files = [];
  port.addEventListener('message', async ({ data: { batch, options, pictureSide, method, args } }) => {
    if (batch) {
      files.push(...batch);
      return port.postMessage({});
    }
    try {
      const outcome = await started;
      if (outcome instanceof Error) throw outcome;
      const importer = new Importer(options, pictureSide);
      await addAll(importer, files, open, (progress) => port.postMessage({ progress }));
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
