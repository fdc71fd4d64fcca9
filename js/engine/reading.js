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
 * @property {(files: number) => void} [onProgress] about how many have been read
 */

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
  // What a folder itself holds may show that its subfolders need not be read.
  const byDepth = files.map((file) => ({ file, depth: file.name.split('/').length }));
  const sorted = byDepth.sort((a, b) => a.depth - b.depth).map(({ file }) => file);
  /** @type {Line | undefined} */
  let line;
  let abort = () => {};
  try {
    return await new Promise((resolve, reject) => {
      line = dial(
        ({ wanted, value, refusal }) => {
          if (refusal) return reject(Object.assign(new Error(refusal.message), refusal));
          if (value) return resolve(value);
          onProgress?.(wanted[0]);
          line?.post(wanted.map((/** @type {number} */ index) => sorted[index].source));
        },
        (cause) => reject(typed('download', `the file readers did not load: ${messageOf(cause)}`)),
      );
      abort = () => reject(signal?.reason);
      signal?.addEventListener('abort', abort);
      line.post({ names: sorted.map(({ name }) => name), options, pictureSide, method, args });
    });
  } finally {
    signal?.removeEventListener('abort', abort);
    line?.end();
  }
}
