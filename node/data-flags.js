// The flags that say how to read a user's files, and what the command line reports about them.
import { FLAG, TEXT } from './arguments.js';
import { dataName, listDataFiles } from './files.js';

/** @import { DataSummary, ImportOptions, Question } from '../www/engine/wasm/simd/sdae.js' */

export const DATA_FLAGS = { label: TEXT, white: TEXT, test: TEXT, transpose: FLAG };

export const DATA_HELP = `  --label COLUMN       a CSV's labels: first, last, none, a column's name, or its number from 1
  --white N            the pixel value that stands for white in a CSV
  --test FILE          which of the files has the test images; none pools them and holds some out
  --transpose          for images stored column after column, as EMNIST's are`;

/**
 * @param {{ data?: string[], label?: string, white?: string, test?: string, transpose?: boolean }} flags
 * @returns {ImportOptions | undefined}
 */
export function readOptions({ data, label, white, test, transpose }) {
  const given = Object.entries({ label, white, test, transpose }).filter(([, value]) => value !== undefined);
  if (given.length === 0) return undefined;
  if (!data) throw new Error(`--${given[0][0]} needs --data`);
  if (white !== undefined && !(Number(white) > 0))
    throw new Error(`--white must be more than 0, not "${white}"`);
  return {
    ...Object.fromEntries(given),
    ...(white && { white: Number(white) }),
    ...(test && { test: dataName(test, data.flatMap(listDataFiles)) }),
  };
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
