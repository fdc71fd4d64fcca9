// `sdae-lab train`: files, signals and messages around the API.
import { existsSync, realpathSync } from 'node:fs';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { Diverged, resume, Stopped, train } from '../api/index.js';
import { built, FLAG, onlyOne, TEXT, TEXTS, wholeNumber } from './arguments.js';
import { findCheckpoint, isBinary, listCheckpoints, saveCheckpoint } from './checkpoints.js';
import { askForFlag, DATA_FLAGS, dataOptions, describeData } from './data-flags.js';
import { checkWritable, listDataFiles, readBytes, readText, writeWhole } from './files.js';
import { presetNames, readPreset } from '../api/node/presets.js';
import { progressBar } from './progress-bar.js';
import { inWords } from './result-words.js';

const OPTIONS = {
  seed: TEXT,
  out: TEXT,
  json: FLAG,
  resume: FLAG,
  threads: TEXT,
  data: TEXTS,
  ...DATA_FLAGS,
};
const SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']);

/** `--resume` may come with or without a file, so its file is taken as one more positional. @param {string[]} args */
const parse = (args) =>
  parseArgs({
    args: args.flatMap((arg) => (arg.startsWith('--resume=') ? arg.split(/=(.*)/s, 2) : arg)),
    allowPositionals: true,
    options: OPTIONS,
  });

/** @typedef {ReturnType<typeof parse>['values']} Flags */

/** @param {string} word */
const isPreset = (word) => presetNames().includes(word);

/**
 * Tells a recipe from a checkpoint by content, so that they can come in any order.
 * @param {string[]} positionals
 * @param {Flags} flags
 * @returns {{ source?: string, checkpoint?: string }}
 */
function sortOut(positionals, flags) {
  const missing = positionals.find((word) => !isPreset(word) && !existsSync(word));
  if (missing !== undefined) {
    const presets = flags.resume ? '' : ` (${presetNames().join(', ')})`;
    throw new Error(`"${missing}" is neither a file nor a preset${presets}`);
  }
  const checkpoints = positionals.filter((word) => !isPreset(word) && isBinary(word));
  const sources = positionals.filter((word) => !checkpoints.includes(word));
  if (!flags.resume) {
    if (checkpoints.length > 0)
      throw new Error(`${checkpoints[0]} is not a recipe; a checkpoint needs --resume`);
    return { source: onlyOne(sources, 'preset or recipe file') };
  }
  if (sources.length > 1) throw new Error(`neither ${sources.join(' nor ')} is a checkpoint`);
  if (sources.length === 1 && checkpoints.length === 0) return { source: sources[0] };
  const found = checkpoints.length > 0 ? checkpoints : listCheckpoints(flags.out);
  if (found.length !== 1)
    throw new Error(`give one checkpoint to resume (found ${found.join(', ') || 'none'})`);
  return { source: sources[0], checkpoint: found[0] };
}

/** @param {Flags} flags @param {string | undefined} source */
function checkOut({ out, data = [] }, source) {
  if (out === undefined) return;
  if (out === '') throw new Error('--out needs a file name');
  /** @param {string} path */
  const isOut = (path) => existsSync(out) && realpathSync(path) === realpathSync(out);
  if (source && !isPreset(source) && isOut(source)) throw new Error('--out would replace the recipe');
  if (data.flatMap(listDataFiles).some(isOut)) throw new Error('--out would replace the data');
  checkWritable(out);
}

/** The command that goes on from a checkpoint, which holds the recipe and the seed. @param {string} path @param {Flags} flags */
function continuation(path, { seed, resume, ...kept }) {
  const flags = Object.entries(kept).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value === true ? `--${name}` : [`--${name}`, `${value}`])),
  );
  const words = ['sdae-lab', 'train', '--resume', path, ...flags].map((word) =>
    /^[\w./:,@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`,
  );
  return `${process.env.npm_command === 'exec' ? 'npx ' : ''}${words.join(' ')}`;
}

/** Aborts with the signal's name. The listeners stay, because under npx one Ctrl-C arrives twice. */
function abortOnSignals() {
  const stopper = new AbortController();
  for (const name of SIGNALS) process.on(name, () => stopper.abort(name));
  // A closed terminal, or a pipe whose reader got the Ctrl-C too, must not cost the checkpoint.
  process.stderr.on('error', () => {});
  return stopper.signal;
}

/** A failed run must not replace a good file, so the weights that it kept go beside it. @param {Diverged} error @param {string} out */
async function saveDiverged({ message, model }, out) {
  let path = out;
  while (existsSync(path)) path += '.diverged';
  writeWhole(path, await model.save());
  return new Error(`${message} Saved as ${path}.`);
}

/** @param {string[]} args */
export async function trainCommand(args) {
  const { values: flags, positionals } = parse(args);
  const bar = progressBar();
  const options = {
    seed: wholeNumber('seed', flags.seed, 0, 2 ** 32 - 1),
    threads: wholeNumber('threads', flags.threads, 1, 1024),
    ...dataOptions(flags),
    onData: describeData,
    onProgress: bar.show,
  };
  let { source, checkpoint } = sortOut(positionals, flags);
  checkOut({ ...flags, data: options.data }, source);
  built('www/engine/wasm');

  /** @param {import('../api/index.js').Recipe} recipe */
  async function chooseCheckpoint(recipe) {
    if (!checkpoint) {
      checkpoint = await findCheckpoint(recipe, flags.out);
      console.error(`Going on from ${checkpoint}.`);
    }
    return readBytes(checkpoint);
  }
  const recipe = source && (isPreset(source) ? readPreset(source) : readText(source));
  const signal = abortOnSignals();
  const run =
    recipe === undefined
      ? resume(readBytes(checkpoint ?? ''), { ...options, signal })
      : train(recipe, { ...options, signal, resume: flags.resume ? chooseCheckpoint : undefined });
  try {
    const { model, result } = await run.finally(bar.clear);
    if (flags.out) writeWhole(flags.out, await model.save());
    console.log(flags.json ? JSON.stringify(result) : inWords(result));
  } catch (error) {
    if (error instanceof Diverged && flags.out) throw await saveDiverged(error, flags.out);
    if (error instanceof Error && 'question' in error) throw askForFlag(/** @type {any} */ (error.question));
    if (error instanceof Error && error.message.includes('data that is not loaded'))
      throw new Error(`${error.message}; give it with --data`);
    if (!(error instanceof Stopped)) throw error;
    process.exitCode = 128 + constants.signals[/** @type {NodeJS.Signals} */ (signal.reason)];
    if (!error.checkpoint) return console.error('Stopped before training began.');
    const near = flags.out ?? basename(source ?? checkpoint ?? '');
    const path = saveCheckpoint(error.checkpoint, { near, resumedFrom: checkpoint });
    console.error(`Stopped. The checkpoint is ${path}. To go on:\n  ${continuation(path, flags)}`);
  }
}
