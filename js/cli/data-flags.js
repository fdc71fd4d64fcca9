// The flags that say how to read a user's files, and what the command line reports about them.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { dataName, listDataFiles } from '../api/node/files.js';
import { FLAG, TEXT } from './arguments.js';

/** @import { DataSummary, ImportOptions, Question } from '../engine/wasm/simd/sdae.js' */

export const DATA_FLAGS = { label: TEXT, white: TEXT, test: TEXT, transpose: FLAG, ink: TEXT, rows: TEXT };

export const DATA_HELP = `  --label COLUMN       a CSV's labels: first, last, none, a column's name, or its number from 1
  --white N            the pixel value that stands for white
  --test FILE          the file of test images; none pools the files and holds some out
  --transpose          for images stored column after column, as EMNIST's are
  --ink SHADE          dark or light ink on paper becomes white on black; keep leaves the pixels alone
  --rows KIND          each row of a CSV is a grey or an rgba image`;

/** @typedef {{ data?: string[], label?: string, white?: string, test?: string, transpose?: boolean, ink?: string, rows?: string }} DataFlags */

/**
 * `--test` names one of the data's files, or one more.
 * @param {string} test
 * @param {string[]} data
 */
function withTestFile(test, data) {
  const files = data.flatMap(listDataFiles);
  const isName = test === 'none' || files.some((file) => basename(file) === test);
  if (isName || !existsSync(test)) return { data, test: isName ? dataName(test, files) : test };
  if (statSync(test).isDirectory())
    throw new Error(`--test takes a file, and ${test} is a folder: give that with --data`);
  const same = files.find((file) => realpathSync(file) === realpathSync(test));
  if (same) return { data, test: dataName(same, files) };
  return { data: [...data, test], test: dataName(test, [...files, test]) };
}

/**
 * The API's options `data` and `read`. The importer judges the values.
 * @param {DataFlags} flags
 * @returns {{ data?: string[], read?: ImportOptions }}
 */
export function dataOptions({ data, label, white, test, transpose, ink, rows }) {
  const given = Object.entries({ label, white, test, transpose, ink, rows }).filter(
    ([, value]) => value !== undefined,
  );
  if (given.length === 0) return { data };
  if (!data) throw new Error(`--${given[0][0]} needs --data`);
  if (white !== undefined && !(Number(white) > 0))
    throw new Error(`--white must be more than 0, not "${white}"`);
  const files = test === undefined ? { data, test } : withTestFile(test, data);
  const read = { ...Object.fromEntries(given), white: white ? Number(white) : undefined, test: files.test };
  return { data: files.data, read };
}

/** Names from a user's files must not drive the terminal. @param {string} text */
export const printable = (text) => text.replace(/\p{Cc}/gu, '\uFFFD');

/** @param {DataSummary} summary */
export function describeData({ train, test, side, classes, fingerprint, notes }) {
  const labels =
    classes.length > 0 ? `${classes.length} class${classes.length > 1 ? 'es' : ''}` : 'no labels';
  const counts = `${train} training and ${test} test images of ${side} × ${side}, ${labels} (${fingerprint})`;
  console.error([`Data: ${counts}`, ...notes.map((note) => `  ${printable(note)}`)].join('\n'));
}

/** The importer's doubt, with the flags that would settle it. @param {Question} question */
export const askForFlag = ({ doubt, option, choices }) =>
  new Error(`${doubt}: add ${choices.map((choice) => `--${option} ${choice}`).join(' or ')}`);
