// `sdae-lab sample`, `restore` and `encode`: what a saved model makes, written to a file.
import { realpathSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { parseArgs } from 'node:util';
import { loadModel } from '../api/index.js';
import { listDataFiles } from '../api/node/files.js';
import { kindOf } from '../engine/errors.js';
import { built, onlyOne, TEXT, wholeNumber } from './arguments.js';
import { FORMATS } from './array-files.js';
import { askForFlag, DATA_FLAGS, dataOptions, printable } from './data-flags.js';
import { checkWritable, metadataOf, readBytes, writeWhole } from './files.js';

/** @import { Rows } from './array-files.js' */

/** Images are taken whole, so none are set apart for testing. */
const { test: _, ...READING_FLAGS } = DATA_FLAGS;

/** @param {string} out @param {string[]} inputs */
function checkReplaceable(out, inputs) {
  const stats = statSync(out, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isFile()) throw new Error(`cannot write ${out}: it is not a plain file`);
  if (metadataOf(out)) throw new Error(`--out would replace ${out}, which is a model`);
  if (inputs.some((path) => statSync(path).isFile() && realpathSync(path) === realpathSync(out)))
    throw new Error(`--out would replace ${out}, which is one of the files of images`);
}

/**
 * Checks `out` before any work is done, and gives the function that writes it.
 * @param {string | undefined} out @param {keyof typeof FORMATS} what @param {string[]} inputs
 * @returns {(rows: Rows) => void}
 */
function writerFor(out, what, inputs) {
  const format = FORMATS[what][extname(out ?? '').toLowerCase()];
  if (!out || !format)
    throw new Error(
      `give --out a file for the ${what}, ending in ${Object.keys(FORMATS[what]).join(' or ')}`,
    );
  checkReplaceable(out, inputs);
  checkWritable(out);
  return (rows) => {
    writeWhole(out, format(rows));
    console.error(`Wrote ${rows.length} ${rows.length === 1 ? what.slice(0, -1) : what} to ${out}.`);
  };
}

/** @param {string} path */
function open(path) {
  built('js/engine/wasm');
  return loadModel(readBytes(path));
}

/** @param {string[]} args */
export async function sampleCommand(args) {
  const { values: flags, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { count: TEXT, label: TEXT, steps: TEXT, seed: TEXT, out: TEXT },
  });
  const path = onlyOne(positionals, 'model file');
  const options = {
    count: wholeNumber('count', flags.count, 1, 1e6),
    steps: wholeNumber('steps', flags.steps, 1, 1000),
    seed: wholeNumber('seed', flags.seed, 0, 2 ** 32 - 1),
    label: flags.label,
  };
  const write = writerFor(flags.out, 'images', []);
  write(await (await open(path)).sample(options));
}

/** @param {'restore' | 'encode'} verb @param {string[]} args */
export async function imagesCommand(verb, args) {
  const { values: flags, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { out: TEXT, ...READING_FLAGS },
  });
  if (positionals.length !== 2)
    throw new Error('give a model file, and one file or folder of images; see sdae-lab --help');
  const [path, images] = positionals;
  const { read } = dataOptions({ ...flags, data: [images] });
  const write = writerFor(flags.out, verb === 'encode' ? 'codes' : 'images', listDataFiles(images));
  /** @param {string[]} notes */
  const onNotes = (notes) => console.error(notes.map(printable).join('\n'));
  const made = (await open(path))[verb]({ data: [images], read, onNotes });
  write(
    await made.catch((error) => {
      throw kindOf(error) === 'question' ? askForFlag(error.question) : error;
    }),
  );
}
