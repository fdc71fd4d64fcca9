// Reads files into a data set that the page can store.
import { webWorker } from '../../js/engine/connection.js';
import { readFiles } from '../../js/engine/reading.js';

/** @import { DataFile, DialReader, Manner } from '../../js/engine/reading.js' */

/** @type {DialReader} */
const dial = (receive, fail) =>
  webWorker(new Worker(new URL('./reader.js', import.meta.url), { type: 'module' }))(receive, fail);

/** @param {DataFile[]} files @param {Manner} manner @param {string} [wanted] the fingerprint that a link names */
export async function readSet(files, manner, wanted) {
  const { summary, bytes } = await readFiles(dial, files, manner, 'read', wanted);
  return { summary, file: new Blob([bytes]) };
}
