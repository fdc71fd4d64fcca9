// `sdae-lab train`: files, signals and messages around the API.
import { existsSync, realpathSync } from 'node:fs';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { Diverged, resume, Stopped, train } from '../api/index.js';
import { listDataFiles } from '../api/node/files.js';
import { presetNames, readPreset } from '../api/node/presets.js';
import { kindOf, messageOf } from '../engine/errors.js';
import { built, FLAG, onlyOne, TEXT, TEXTS, wholeNumber } from './arguments.js';
import { Checkpoints, findCheckpoint, furthestFrom, listCheckpoints } from './checkpoints.js';
import { askForFlag, DATA_FLAGS, dataOptions, describeData } from './data-flags.js';
import { metadataOf, readBytes, readText } from './files.js';
import { checkOut, saveDiverged, saveModel } from './model-file.js';
import { progressBar } from './progress-bar.js';
import { quoted } from './quoting.js';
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
  const checkpoints = positionals.filter((word) => !isPreset(word) && metadataOf(word));
  const sources = positionals.filter((word) => !checkpoints.includes(word));
  if (!flags.resume) {
    if (checkpoints.length > 0)
      throw new Error(`${checkpoints[0]} is not a recipe; a checkpoint needs --resume`);
    return { source: onlyOne(sources, 'preset or recipe file') };
  }
  if (sources.length > 1) throw new Error(`neither ${sources.join(' nor ')} is a checkpoint`);
  if (sources.length === 1 && checkpoints.length === 0) return { source: sources[0] };
  const listed = listCheckpoints(flags.out);
  const named = listed.filter(({ isNamed }) => isNamed);
  const runs = (named.length > 0 ? named : listed).filter(
    (one, _, all) => one === all.find(({ stem, recipe }) => stem === one.stem && recipe === one.recipe),
  );
  const found = checkpoints.length > 0 ? checkpoints : runs.map(({ path }) => path);
  if (found.length !== 1)
    throw new Error(`give one checkpoint to resume (found ${found.join(', ') || 'none'})`);
  return { source: sources[0], checkpoint: furthestFrom(found[0]) };
}

/** @param {Flags} flags @param {string | undefined} source */
function checkOutIsNotInput({ out, data = [] }, source) {
  if (out === undefined) return;
  /** @param {string} path */
  const isOut = (path) => existsSync(out) && realpathSync(path) === realpathSync(out);
  if (source && !isPreset(source) && isOut(source)) throw new Error('--out would replace the recipe');
  if (data.flatMap(listDataFiles).some(isOut)) throw new Error('--out would replace the data');
}

/** The command that goes on from a checkpoint, which holds the recipe and the seed. @param {string} path @param {Flags} flags */
function continuation(path, { seed, resume, ...kept }) {
  const flags = Object.entries(kept).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value === true ? `--${name}` : [`--${name}`, `${value}`])),
  );
  const words = ['sdae-lab', 'train', '--resume', path, ...flags].map((word) => quoted(word));
  // What npm started is not on the shell's own path.
  return `To go on:\n  ${process.env.npm_lifecycle_event ? 'npx ' : ''}${words.join(' ')}`;
}

/** The listeners stay, because under npx one Ctrl-C arrives twice. @param {() => boolean} hasBegun */
function abortOnSignals(hasBegun) {
  const stopper = new AbortController();
  /** @param {NodeJS.Signals} name */
  function stop(name) {
    process.exitCode ??= 128 + constants.signals[name];
    if (hasBegun()) return stopper.abort(name);
    console.error('Stopped before training began.');
    process.exit();
  }
  for (const name of SIGNALS) process.on(name, stop);
  // A closed terminal, or a pipe whose reader got the Ctrl-C too, must not cost the checkpoint or the model.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  return stopper.signal;
}

/** Keeps what can be kept of a run that did not finish, and says so. @param {unknown} error @param {Checkpoints} checkpoints @param {Flags} flags */
async function salvage(error, checkpoints, flags) {
  const { autosave } = checkpoints;
  if (error instanceof Stopped) {
    const path = error.checkpoint ? checkpoints.saveOnStopping(error.checkpoint) : autosave;
    return console.error(
      path ? `Stopped. The checkpoint is ${path}. ${continuation(path, flags)}` : 'Stopped.',
    );
  }
  if (error instanceof Diverged) {
    const kept = flags.out ? ` Saved as ${saveDiverged(flags.out, await error.model.save())}.` : '';
    checkpoints.tidy();
    throw new Error(error.message + kept);
  }
  const kind = kindOf(error);
  if (kind === 'question') throw askForFlag(/** @type {any} */ (error).question);
  if (kind === 'missing-data' && !flags.data) throw new Error(`${messageOf(error)}; give it with --data`);
  if (kind === 'crash' && autosave)
    throw new Error(`${messageOf(error)} ${continuation(autosave, { ...flags, threads: '1' })}`);
  throw error;
}

/** @param {string[]} args */
export async function trainCommand(args) {
  const { values: flags, positionals } = parse(args);
  const options = {
    seed: wholeNumber('seed', flags.seed, 0, 2 ** 32 - 1),
    threads: wholeNumber('threads', flags.threads, 1, 1024),
    ...dataOptions(flags),
  };
  const { source, checkpoint } = sortOut(positionals, flags);
  checkOutIsNotInput({ ...flags, data: options.data }, source);
  if (flags.out !== undefined) checkOut(flags.out);
  built('js/engine/wasm');
  const recipe = source && (isPreset(source) ? readPreset(source) : readText(source));

  const [bar, checkpoints] = [
    progressBar(),
    new Checkpoints(flags.out ?? basename(source ?? checkpoint ?? '')),
  ];
  let hasBegun = false;
  /** @param {string} path */
  function goOnFrom(path) {
    checkpoints.resumedFrom = path;
    return readBytes(path);
  }
  /** @type {import('../api/index.js').TrainOptions} */
  const hooks = {
    signal: abortOnSignals(() => hasBegun),
    onData: describeData,
    onCheckpoint: (bytes) => checkpoints.saveWhileTraining(bytes),
    onProgress(progress) {
      if (!hasBegun && checkpoints.resumedFrom) console.error(`Going on from ${checkpoints.resumedFrom}.`);
      hasBegun = true;
      bar.show(progress);
    },
  };
  /** @param {import('../api/index.js').Recipe} filled */
  const choose = (filled) => goOnFrom(checkpoint ?? findCheckpoint(filled, flags.out));
  const run =
    recipe === undefined
      ? resume(goOnFrom(checkpoint ?? ''), { ...options, ...hooks })
      : train(recipe, { ...options, ...hooks, resume: flags.resume ? choose : undefined });
  const trained = await run.finally(bar.clear).catch((error) => salvage(error, checkpoints, flags));
  if (!trained) return;
  console.log(flags.json ? JSON.stringify(trained.result) : inWords(trained.result));
  if (flags.out) saveModel(flags.out, await trained.model.save());
  // Without --out, an autosave that it came from is the only copy.
  if (flags.out || !checkpoints.resumedFrom) checkpoints.tidy();
}
