// How well a model reads real handwriting, and how often it doubts what is no digit. See docs/pad.md.
// Usage: node scripts/measure-strokes.js UNIPEN_FILE [--model FILE | --preset NAME [--seed N]] [--writers 16-30]
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { loadModel, train } from '../js/api/index.js';
import { fail, fromRoot, isEntry, main } from './shell.js';

/** @import { Drawing } from '../js/engine/wasm/simd/sdae.js' */
/** @typedef {{ label: number, writer: number, strokes: Drawing }} Sample */

/** The digits of a UNIPEN file, with y turned to point down. @param {string} text @returns {Sample[]} */
export function parseUnipen(text) {
  return text
    .split('.SEGMENT DIGIT')
    .slice(1)
    .map((segment) => ({
      label: Number(segment.match(/"(\d)"/)?.[1]),
      writer: Number(segment.match(/\.COMMENT\s+\d+\s+(\d+)/)?.[1]),
      strokes: [...segment.matchAll(/\.PEN_DOWN([^.]*)/g)].map(([, points]) =>
        [...points.matchAll(/(-?\d+)\s+(-?\d+)/g)].map(([, x, y]) => [Number(x), -Number(y)]),
      ),
    }));
}

/** Two real digits side by side, a quarter of their height apart. @param {Drawing[]} pair @returns {Drawing} */
function sideBySide(pair) {
  let edge = 0;
  return pair.flatMap((strokes) => {
    const [xs, ys] = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const [height, start] = [Math.max(...ys) - top, edge];
    edge += (Math.max(...xs) - left) / height + 0.25;
    return strokes.map((points) => points.map(([x, y]) => [start + (x - left) / height, (y - top) / height]));
  });
}

/** @template T @param {T[]} all @param {(one: T, index: number) => unknown} holds */
function share(all, holds) {
  const count = all.filter(holds).length;
  return `${((100 * count) / all.length).toFixed(1)}% (${count} of ${all.length})`;
}

/** @param {string} name @param {number | undefined} seed */
async function trainPreset(name, seed) {
  const before = process.cpuUsage();
  const { model, result } = await train(name, { seed });
  const { user, system } = process.cpuUsage(before);
  const seconds = ((user + system) / 1e6).toFixed(1);
  console.log(`${name}: ${seconds} s of CPU, ${result.test_errors} MNIST test errors`);
  return model.save();
}

/** @param {Sample[]} samples @param {Uint8Array} [model] */
export async function report(samples, model) {
  const reader = await loadModel(model);
  /** @param {Drawing[]} drawings */
  const read = (drawings) => reader.classifyDrawings(drawings);
  const answers = await read(samples.map(({ strokes }) => strokes));
  const marked = samples.map(({ label }, index) => ({ label, right: answers[index]?.digit === label }));
  console.log(`read correctly: ${share(marked, ({ right }) => right)}`);
  for (let digit = 0; digit < 10; digit++) {
    const ofDigit = marked.filter(({ label }) => label === digit);
    console.log(`  ${digit}: ${share(ofDigit, ({ right }) => right)}`);
  }

  /** @type {{ name: string, label: number | null, strokes: Drawing }[]} */
  const fixtures = JSON.parse(readFileSync(fromRoot('tests/fixtures/drawings.json'), 'utf8'));
  const pairs = samples.slice(1).map(({ strokes }, index) => sideBySide([samples[index].strokes, strokes]));
  const groups = {
    'real digits': answers,
    'pairs of real digits': await read(pairs),
    doodles: await read(fixtures.filter(({ label }) => label === null).map(({ strokes }) => strokes)),
  };
  for (const [name, group] of Object.entries(groups)) {
    console.log(`not sure of ${name}: ${share(group, (answer) => !answer?.sure)}`);
  }
}

if (isEntry(import.meta)) {
  await main(async () => {
    const text = /** @type {const} */ ({ type: 'string' });
    const options = { model: text, preset: text, seed: text, writers: text };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (positionals.length !== 1) fail('Give the path of one UNIPEN file, such as pendigits-orig.tra.');
    const [first, last = first] = values.writers?.split('-').map(Number) ?? [0, Infinity];
    const all = parseUnipen(readFileSync(positionals[0], 'utf8'));
    const samples = all.filter(({ writer }) => !values.writers || (writer >= first && writer <= last));
    if (samples.length === 0) fail(`${positionals[0]} has no digits by these writers.`);
    const seed = values.seed === undefined ? undefined : Number(values.seed);
    const saved = values.model === undefined ? undefined : readFileSync(values.model);
    await report(samples, values.preset ? await trainPreset(values.preset, seed) : saved);
  });
}
