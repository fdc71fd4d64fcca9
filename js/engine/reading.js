// Reads a user's files in a worker of their own, with the readers' wasm. It gives its memory back when it ends.
import { messageOf, typed } from './errors.js';

/** @import { Line } from './connection.js' */
/** @import { ImportOptions, Importer } from './wasm/readers/sdae.js' */
/** `name` has `/` between its folders. A string is a path. @typedef {{ name: string, source: Blob | Uint8Array | string }} DataFile */
/** @typedef {'read' | 'readAsFirstRelease' | 'readWhole'} Method */
/** @typedef {(receive: (message: any) => void, fail: (cause: unknown) => void) => Line} DialReader */
/**
 * @typedef {object} Manner
 * @property {ImportOptions} [options]
 * @property {number} [pictureSide] unless the options give one
 * @property {AbortSignal} [signal]
 * @property {(files: number) => void} [onProgress] how many have been read
 */

/** Files in one message: handing over many more would hold up a page. */
const BATCH = 500;

/** @param {File} file @returns {DataFile} */
export const dataFile = (file) => ({ name: file.webkitRelativePath || file.name, source: file });

/**
 * Gives the files to an `Importer`, and calls one of its methods.
 * @template {Method} M
 * @param {DialReader} dial @param {DataFile[]} files @param {Manner} manner @param {M} method @param {Parameters<Importer[M]>} args
 * @returns {Promise<ReturnType<Importer[M]>>}
 */
export async function readFiles(dial, files, { options, pictureSide, signal, onProgress }, method, ...args) {
  signal?.throwIfAborted();
  /** @type {Line | undefined} */
  let line;
  let [sent, abort] = [0, () => {}];
  try {
    return await new Promise((resolve, reject) => {
      /** The worker asks for each batch. */
      function sendMore() {
        const batch = files.slice(sent, sent + BATCH);
        sent += batch.length;
        line?.post(batch.length > 0 ? { batch } : { options, pictureSide, method, args });
      }
      line = dial(
        ({ progress, value, refusal }) => {
          if (refusal) reject(Object.assign(new Error(refusal.message), refusal));
          else if (value) resolve(value);
          else if (progress) onProgress?.(progress);
          else Promise.resolve().then(sendMore).catch(reject);
        },
        (cause) => reject(typed('download', `the file readers did not load: ${messageOf(cause)}`)),
      );
      abort = () => reject(signal?.reason);
      signal?.addEventListener('abort', abort);
      sendMore();
    });
  } finally {
    signal?.removeEventListener('abort', abort);
    line?.end();
  }
}
