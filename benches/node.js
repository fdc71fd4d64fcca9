// Times the command line and the API on small and large inputs. Usage: npm run bench:node [-- pattern]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { loadModel, train } from '../js/api/index.js';
import { fail, fromRoot, main } from '../scripts/shell.js';

const ROUNDS = 3;
/** So little training that the time is the reading's. */
const GLANCE = { data: { train: 20 }, finetune: { epochs: 1 }, measure: { times: 1 } };

const folder = mkdtempSync(join(tmpdir(), 'sdae-bench-'));
/** @param {string} name @param {string} content */
function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** @param {string[]} args */
const command =
  (...args) =>
  () => {
    const { status, stderr } = spawnSync(process.execPath, [fromRoot('bin/sdae-lab.js'), ...args]);
    if (status !== 0) fail(`${stderr}`);
  };

/** MNIST's test set, over and over. @param {number} count */
function examples(count) {
  const [pixels, labels] = ['images', 'labels'].map((kind) =>
    gunzipSync(readFileSync(fromRoot(`www/data/test-${kind}.idx.gz`))),
  );
  return Array.from({ length: count }, (_, index) => {
    const at = index % 10_000;
    return { image: pixels.subarray(16 + 784 * at, 16 + 784 * (at + 1)), label: labels[8 + at] };
  });
}

/** @param {number} count */
const csv = (count) =>
  file(
    'rows.csv',
    examples(count)
      .map(({ image, label }) => `${label},${image.join()}`)
      .join('\n'),
  );

/** @param {number} count @returns {import('../js/api/index.js').Drawing[]} */
function drawings(count) {
  const all = JSON.parse(readFileSync(fromRoot('tests/fixtures/drawings.json'), 'utf8'));
  return Array.from({ length: count }, (_, index) => all[index % all.length].strokes);
}

/** Each row prepares its input, and gives the work to time. @type {Record<string, () => Promise<() => unknown>>} */
const ROWS = {
  'command: --version': async () => command('--version'),
  'command: train xor': async () => command('train', 'xor'),
  'command: train quick --threads 1': async () => command('train', 'quick', '--threads', '1'),
  'command: train quick': async () => command('train', 'quick'),
  'API: train xor': async () => () => train('xor'),
  'API: train quick': async () => () => train('quick'),
};
for (const count of [1, 10_000]) {
  ROWS[`command: classify ${count} drawings`] = async () =>
    command('classify', file('strokes.json', JSON.stringify(drawings(count))));
  ROWS[`API: classify ${count} drawings`] = async () => {
    const [model, input] = [await loadModel(), drawings(count)];
    return () => model.classifyDrawings(input);
  };
  ROWS[`API: classify ${count} images`] = async () => {
    const [model, input] = [await loadModel(), examples(count).map(({ image }) => image)];
    return () => model.classifyImages(input);
  };
}
for (const count of [600, 6000, 60_000]) {
  ROWS[`command: --data, a CSV of ${count} rows`] = async () =>
    command('train', file('glance.json', JSON.stringify(GLANCE)), '--data', csv(count));
  ROWS[`API: data, a CSV of ${count} rows`] = async () => {
    const data = [csv(count)];
    return () => train(GLANCE, { data });
  };
}

await main(async () => {
  const pattern = new RegExp(process.argv[2] ?? '');
  const machine = `${availableParallelism()} cores of ${cpus()[0].model.trim()}`;
  console.log(
    `Node ${process.versions.node}, ${machine}. The median of ${ROUNDS}; a command includes starting Node.`,
  );
  for (const name of Object.keys(ROWS).filter((name) => pattern.test(name))) {
    const [work, times] = [await ROWS[name](), /** @type {number[]} */ ([])];
    while (times.length < ROUNDS) {
      const start = performance.now();
      await work();
      times.push(performance.now() - start);
    }
    console.log(
      `${name.padEnd(40)}${times
        .sort((a, b) => a - b)
        [ROUNDS >> 1].toFixed(1)
        .padStart(9)} ms`,
    );
  }
}).finally(() => rmSync(folder, { recursive: true }));
