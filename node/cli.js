// The commands of `sdae-lab`.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { checkWritable, readBytes, readText, writeWhole } from './files.js';
import { presetNames, readPreset } from './presets.js';
import { progressBar } from './progress-bar.js';

const HELP = `Usage:
  sdae-lab [--port N] [--host ADDRESS]
      Serves the page, to this computer alone unless --host is given.
  sdae-lab train <preset | recipe.json> [--seed N] [--out model.safetensors] [--json]
      Trains a recipe. Progress goes to stderr; --json prints the result as one object.
  sdae-lab classify <strokes.json> [--model FILE] [--json]
      Reads a list of drawings, each a list of strokes, each a list of [x, y] with y down.

Presets: ${presetNames().join(', ')}`;

const [TEXT, FLAG] = /** @type {const} */ ([{ type: 'string' }, { type: 'boolean' }]);

/** @param {string} name @param {string | undefined} text @param {number} most */
function wholeNumber(name, text, most) {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
  throw new Error(`--${name} must be a whole number from 0 to ${most}, not "${text}"`);
}

/** @param {string[]} positionals @param {string} what */
function onlyOne(positionals, what) {
  if (positionals.length !== 1) throw new Error(`give one ${what}; see sdae-lab --help`);
  return positionals[0];
}

/** Everything but --help needs what `npm run build` makes. @param {string} path */
function built(path) {
  const found = fileURLToPath(new URL(`../${path}`, import.meta.url));
  if (!existsSync(found)) throw new Error('this checkout has not been built: run `npm run build`');
  return found;
}

/** @param {string[]} args */
async function serveCommand(args) {
  const { values } = parseArgs({ args, options: { port: TEXT, host: TEXT } });
  const { serve } = await import('./serve.js');
  const { url } = await serve({
    root: built('dist'),
    port: wholeNumber('port', values.port, 65_535),
    host: values.host,
  });
  console.log(`Autoencoder Lab is at ${url}`);
}

/** @param {string[]} args */
async function trainCommand(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { seed: TEXT, out: TEXT, json: FLAG },
  });
  const source = onlyOne(positionals, 'preset or recipe file');
  const isPreset = presetNames().includes(source);
  if (!isPreset && !existsSync(source))
    throw new Error(`"${source}" is neither a file nor a preset (${presetNames().join(', ')})`);
  const [recipe, seed] = [
    isPreset ? readPreset(source) : readText(source),
    wholeNumber('seed', values.seed, 2 ** 32 - 1),
  ];
  if (values.out === '') throw new Error('--out needs a file name');
  if (values.out && !isPreset && resolve(values.out) === resolve(source))
    throw new Error('--out would replace the recipe');
  if (values.out) checkWritable(values.out);
  built('www/engine/wasm');
  const { summarise, train } = await import('./train.js');

  const bar = progressBar();
  const outcome = await train(recipe, { seed, onProgress: bar.show }).finally(bar.clear);
  const { failure, result } = outcome.progress;
  // A failed run must not replace a good file, so its last good weights go beside it.
  let { out } = values;
  while (failure && out && existsSync(out)) out += '.diverged';
  if (out) writeWhole(out, outcome.model.save());
  if (failure) throw new Error(out ? `${failure} Saved as ${out}.` : failure);

  const { error = Number.NaN, mistakes, examples } = result?.test ?? {};
  const score =
    mistakes === undefined
      ? `Squared error ${error.toPrecision(4)} an example, on ${examples} test examples`
      : `Test error ${(100 * error).toFixed(2)}% (${mistakes} of ${examples})`;
  console.log(
    values.json ? JSON.stringify(summarise(outcome)) : `${score}, after ${outcome.seconds.toFixed(1)} s.`,
  );
}

/** @param {string[]} args */
async function classifyCommand(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { model: TEXT, json: FLAG },
  });
  const drawings = readText(onlyOne(positionals, 'file of drawings'));
  built('www/engine/wasm');
  const { classify } = await import('./classify.js');
  const answers = classify(drawings, values.model === undefined ? undefined : readBytes(values.model));
  if (values.json) return console.log(JSON.stringify(answers.map((answer) => answer?.digit ?? null)));
  for (const answer of answers) {
    console.log(
      answer
        ? `${answer.digit} (${Math.round(100 * answer.probability)}%${answer.sure ? '' : ', not sure'})`
        : 'blank',
    );
  }
}

/** @param {string[]} args */
export async function runCommand(args) {
  const [command = '-', ...rest] = args;
  if (command === 'help' || args.includes('--help') || args.includes('-h')) return console.log(HELP);
  if (command === 'train') return trainCommand(rest);
  if (command === 'classify') return classifyCommand(rest);
  if (command.startsWith('-')) return serveCommand(args);
  throw new Error(`there is no command "${command}"; see sdae-lab --help`);
}
