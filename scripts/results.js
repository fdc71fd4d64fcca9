// Runs a preset on several seeds and files what happened.
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { train } from '../js/api/index.js';
import { FIGURES } from './generative-figures.js';
import { generativeTable, resultsTable } from './results-table.js';
import { fromRoot } from './shell.js';

const FILE = fromRoot('www/results/reproduction.json');
const DOCS = fromRoot('docs/results.md');

/** @param {number | undefined} value */
const rounded = (value) => (value === undefined ? null : Number(value.toPrecision(4)));

/** @param {string} name @param {number} seed */
async function runOnce(name, seed) {
  let said = '';
  const trained = await train(name, {
    seed,
    onProgress({ stage, epoch }) {
      const line = `${name}, seed ${seed}: ${stage}, epoch ${Math.floor(epoch)}`;
      if (line !== said) console.error(line);
      said = line;
    },
  });
  const { result, history } = trained;
  const { test_errors, test_images, best_epoch, stopped_epoch, seconds, build, threads, recipe } = result;
  if (name in FIGURES) {
    const figures = Object.entries(await FIGURES[name](trained)).map(([key, value]) => [key, rounded(value)]);
    const run = { seed, seconds: rounded(seconds), figures: Object.fromEntries(figures) };
    return { run, build, threads, recipe };
  }
  const { measurements, losses } = history;
  const run = {
    seed,
    test_errors,
    test_images,
    best_epoch,
    stopped_epoch,
    seconds: rounded(seconds),
    errors: measurements.map((at) => [
      at.stage,
      at.epoch,
      rounded(at.validation?.error),
      rounded(at.test?.error),
    ]),
    losses: losses.map((at) => [at.stage, rounded(at.epoch), rounded(at.loss)]),
  };
  return { run, build, threads, recipe };
}

/** @param {string} name @param {number[]} seeds */
export async function reproduce(name, seeds) {
  const outcomes = [];
  for (const seed of seeds) outcomes.push(await runOnce(name, seed));
  const [{ build, threads, recipe }] = outcomes;
  const entry = {
    machine: `${cpus()[0].model}, Node ${process.versions.node}, ${build} build`,
    threads,
    recipe,
    columns:
      name in FIGURES
        ? undefined
        : { errors: ['stage', 'epoch', 'validation', 'test'], losses: ['stage', 'epoch', 'loss'] },
    runs: outcomes.map(({ run }) => run),
  };
  const results = { ...JSON.parse(readFileSync(FILE, 'utf8')), [name]: entry };
  const lines = Object.keys(results)
    .sort()
    .map((key) => `"${key}": ${JSON.stringify(results[key])}`);
  writeFileSync(FILE, `{\n${lines.join(',\n')}\n}\n`);
  writeFileSync(
    DOCS,
    readFileSync(DOCS, 'utf8')
      .replace(/^\| preset +\| test error.*(\n\|.*)*/m, resultsTable(results))
      .replace(/^\| preset +\| figure.*(\n\|.*)*/m, generativeTable(results)),
  );
}
