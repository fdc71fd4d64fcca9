// The flags that say how to read a user's files, and what the command line reports about them.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { namedFiles } from '../api/node/files.js';
import { FLAG, TEXT, wholeNumber } from './arguments.js';

/** @import { DataSummary, ImportOptions, Question } from '../engine/wasm/readers/sdae.js' */

export const DATA_FLAGS = {
  label: TEXT,
  white: TEXT,
  test: TEXT,
  transpose: FLAG,
  ink: TEXT,
  rows: TEXT,
  side: TEXT,
  limit: TEXT,
};

export const DATA_HELP = `  --label COLUMN       a CSV's labels: first, last, none, a column's name, or its number from 1
  --white N            the pixel value that stands for white
  --test FILE          the file of test images; none pools the files and holds some out
  --transpose          for images stored column after column, as EMNIST's are
  --ink SHADE          dark or light ink on paper becomes white on black; keep leaves the pixels alone
  --rows KIND          each row of a CSV is a grey or an rgba image
  --side N             every image is made N × N, from 2 to 64; pictures of mixed or large sizes become 28
  --limit N            takes only the first N images of each array or table`;

/** @typedef {{ data?: string[], label?: string, white?: string, test?: string, transpose?: boolean, ink?: string, rows?: string, side?: string, limit?: string }} DataFlags */

/**
 * `--test` names one of the data's files, or one more.
 * @param {string} test
 * @param {string[]} data
 */
function withTestFile(test, data) {
  const files = namedFiles(data);
  const isName = test === 'none' || files.some(({ name }) => `/${name}/`.includes(`/${test}/`));
  if (isName || !existsSync(test)) return { data, test };
  if (statSync(test).isDirectory())
    throw new Error(`--test takes a file, and ${test} is a folder: give that with --data`);
  const same = files.find(({ path }) => realpathSync(path) === realpathSync(test));
  if (same) return { data, test: same.name };
  return { data: [...data, test], test: namedFiles([...data, test]).at(-1)?.name };
}

/**
 * The API's options `data` and `read`. The importer judges the values.
 * @param {DataFlags} flags
 * @returns {{ data?: string[], read?: ImportOptions }}
 */
export function dataOptions({ data, label, white, test, transpose, ink, rows, side, limit }) {
  const given = Object.entries({ label, white, test, transpose, ink, rows, side, limit }).filter(
    ([, value]) => value !== undefined,
  );
  if (given.length === 0) return { data };
  if (!data) throw new Error(`--${given[0][0]} needs --data`);
  if (white !== undefined && !(Number(white) > 0))
    throw new Error(`--white must be more than 0, not "${white}"`);
  const files = test === undefined ? { data, test } : withTestFile(test, data);
  const read = {
    ...Object.fromEntries(given),
    white: white ? Number(white) : undefined,
    test: files.test,
    side: wholeNumber('side', side, 2, 64),
    limit: wholeNumber('limit', limit, 1, 1e9),
  };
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
