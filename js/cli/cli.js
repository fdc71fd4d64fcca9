// The commands of `sdae-lab`.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { loadModel } from '../api/index.js';
import { presetNames } from '../api/node/presets.js';
import { at } from '../engine/errors.js';
import { built, FLAG, onlyOne, TEXT, wholeNumber } from './arguments.js';
import { DATA_HELP } from './data-flags.js';
import { readBytes, readText } from './files.js';
import { imagesCommand, sampleCommand } from './model-commands.js';
import { trainCommand } from './train-command.js';

const HELP = `Usage:
  sdae-lab [--port N] [--host [ADDRESS]]
      Serves the page, to this computer alone unless --host is given.
  sdae-lab train <preset | recipe.json> [options]
      Trains a recipe. Progress goes to stderr. Ctrl-C, or being killed, leaves a checkpoint.
  sdae-lab classify <strokes.json> [--model FILE] [--json]
      Reads a list of drawings, each a list of strokes, each a list of [x, y] with y down.
  sdae-lab sample MODEL [--count N] [--label L] [--steps K] [--seed S] --out FILE
      Makes images with a diffusion model or a variational autoencoder.
  sdae-lab restore MODEL IMAGES --out FILE
      Passes each image through the autoencoder.
  sdae-lab encode MODEL IMAGES --out FILE
      Gives each image's code. IMAGES is what --data reads, with the same flags but --test.
      FILE ends in .npy or .csv, or for images in .png.
  sdae-lab --help | --version

Options of train:
  --seed N             replaces the recipe's seed
  --out FILE           saves the model, as safetensors
  --json               prints the result as one object
  --resume [FILE]      goes on from a checkpoint; with FILE, the recipe can be left out
  --threads N          by default one a core; the result is the same for any number
  --data DIR_OR_FILE   pictures, NumPy, IDX or CSV files, or zips, in place of MNIST; can be repeated
${DATA_HELP}

Presets: ${presetNames().join(', ')}`;

/** @param {string[]} args */
export function serveOptions(args) {
  const { values } = parseArgs({
    args: args.map((arg, index) =>
      arg === '--host' && (args[index + 1] ?? '-').startsWith('-') ? '--host=0.0.0.0' : arg,
    ),
    options: { port: TEXT, host: TEXT },
  });
  if (values.host === '') throw new Error('--host needs an address, or no value at all');
  return { port: wholeNumber('port', values.port, 0, 65_535), host: values.host };
}

/** @param {string[]} args */
async function serveCommand(args) {
  const options = serveOptions(args);
  const { announcement, serve } = await import('./serve.js');
  const { url } = await serve({ root: built('dist'), ...options });
  console.log(announcement(url));
}

/** @param {string[]} args */
async function classifyCommand(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { model: TEXT, json: FLAG },
  });
  const text = readText(onlyOne(positionals, 'file of drawings'));
  const drawings = at('the drawings are not valid JSON', () => JSON.parse(text));
  built('js/engine/wasm');
  const model = await loadModel(values.model === undefined ? undefined : readBytes(values.model));
  const answers = await model.classifyDrawings(drawings);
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
  if (command === '--version' || command === '-v')
    return console.log(
      JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version,
    );
  if (command === 'train') return trainCommand(rest);
  if (command === 'classify') return classifyCommand(rest);
  if (command === 'sample') return sampleCommand(rest);
  if (command === 'restore' || command === 'encode') return imagesCommand(command, rest);
  if (command.startsWith('-')) return serveCommand(args);
  throw new Error(`there is no command "${command}"; see sdae-lab --help`);
}
