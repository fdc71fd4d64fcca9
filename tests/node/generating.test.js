// sample, restore and encode, on the command line and in the API.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decode } from 'fast-png';
import { loadModel } from '../../js/api/index.js';
import { engine, readDataset } from '../../scripts/engine.js';
import { fromRoot } from '../../scripts/shell.js';
import { cli, file, folder, json, read, refuses } from '../support/command.js';

/** 6 × 6, with a bar of ink along the top or down the left. */
const bar = (name, ink) =>
  Array.from({ length: 36 }, (_, pixel) =>
    (name === 'top' ? Math.floor(pixel / 6) : pixel % 6) === 1 ? ink : 0,
  );
const NAMES = Array.from({ length: 200 }, (_, n) => (n % 3 ? 'top' : 'left'));
const IMAGES = NAMES.map((name, n) => bar(name, 255 - (n % 40)).with(35, n % 7));
const table = (images) => images.map((image, n) => `${NAMES[n]},${image}`).join('\n');
const onPaper = (image) => image.map((ink) => 255 - ink);
file('bars.csv', table(IMAGES));
file('paper.csv', table(IMAGES.map(onPaper)));

function trained(name, data, finetune, measure) {
  const recipe = {
    layers: [
      { units: 32, activation: 'relu' },
      { units: 8, activation: 'linear' },
    ],
    finetune: { epochs: 30, optimizer: 'adam', rate: 0.01, schedule: 'linear', ...finetune },
    measure,
  };
  return json('train', file('recipe.json', recipe), '--data', data, '--out', name);
}
trained('diffusion.safetensors', 'bars.csv', { diffusion: { label: true } });
const variational = trained('vae.safetensors', 'paper.csv', { variational: {} }, { probe: 20 });

function made(...args) {
  const { status, stderr } = cli(...args);
  assert.equal(status, 0, stderr);
  return read(args.at(-1));
}

const cells = (csv) =>
  `${csv}`
    .trim()
    .split('\n')
    .map((line) => line.split(',').map(Number));
const gap = (a, b) => Math.max(...Array.from(a, (value, at) => Math.abs(value - b[at])));
const lists = (rows) => rows.map((row) => [...row]);

function fromNpy(bytes) {
  const start = 10 + bytes.readUInt16LE(8);
  assert.deepEqual([bytes.toString('latin1', 0, 8), start % 64], ['\x93NUMPY\x01\x00', 0]);
  return [bytes.toString('latin1', 10, start).trim(), new Uint8Array(bytes.subarray(start))];
}

test('the result has the bound and the probe', () => {
  const { negative_elbo, kl, probe_error, pixel_probe_error } = variational;
  assert.ok(kl > 0.3 && kl < negative_elbo, JSON.stringify(variational));
  assert.deepEqual([probe_error, pixel_probe_error], [0, 0]);
});

test('samples are of the classes asked for, and the same in every format and in the API', async () => {
  const sample = (...args) => made('sample', 'diffusion.safetensors', '--count', '5', '--seed', '3', ...args);
  const rows = cells(sample('--out', 'a.csv'));
  for (const [n, row] of rows.entries()) assert.ok(gap(row, bar(n % 2 ? 'top' : 'left', 235)) < 50, `${row}`);

  const header = "{'descr': '|u1', 'fortran_order': False, 'shape': (5, 6, 6), }";
  assert.deepEqual(fromNpy(sample('--out', 'a.npy')), [header, Uint8Array.from(rows.flat())]);
  const { width, height, data } = decode(sample('--out', 'a.png'));
  const fifth = rows[4].map((_, pixel) => data[(7 + Math.floor(pixel / 6)) * width + 7 + (pixel % 6)]);
  assert.deepEqual([width, height, fifth], [20, 13, rows[4]]);

  const model = await loadModel(read('diffusion.safetensors'));
  assert.deepEqual(lists(await model.sample({ count: 5, seed: 3 })), rows);
  assert.notDeepEqual(lists(await model.sample({ count: 5 })), rows);
  const tops = cells(sample('--label', 'top', '--steps', '8', '--out', 'a.csv'));
  assert.ok(tops.every((row) => gap(row, bar('top', 235)) < 50));
});

test('restore and encode take every image in its own order, converted as the model’s were', async () => {
  const restored = cells(made('restore', 'vae.safetensors', 'paper.csv', '--out', 'r.csv'));
  assert.equal(restored.length, IMAGES.length);
  for (const [n, row] of restored.entries()) assert.ok(gap(row, IMAGES[n]) < 90, `image ${n}: ${row}`);
  const [header, bytes] = fromNpy(made('encode', 'vae.safetensors', 'paper.csv', '--out', 'c.npy'));
  assert.match(header, /'<f4'.*\(200, 8\)/);
  const codes = cells(made('encode', 'vae.safetensors', 'paper.csv', '--out', 'c.csv'));
  assert.deepEqual(Float32Array.from(codes.flat()), new Float32Array(bytes.buffer));

  const model = await loadModel(read('vae.safetensors'));
  assert.deepEqual(lists(await model.restore(IMAGES.map(onPaper))), restored);
  assert.deepEqual(await model.encode([onPaper(IMAGES[9])]), [Float32Array.from(codes[9])]);
  assert.deepEqual(await model.encode([]), []);
  // A file that is on black already is left as it is.
  const fromBlack = await model.restore({ data: [join(folder, 'bars.csv')] });
  assert.ok(fromBlack.every((image, n) => gap(image, restored[n]) < 30));
  await assert.rejects(model.restore([IMAGES[0], [1, 2]]), /image 2: this model takes 36 pixels, not 2/);
  await assert.rejects(model.sample({ count: 1.5 }), /count must be a whole number/);
});

test('what cannot be done is refused, and --out destroys no input and no model', () => {
  symlinkSync('bars.csv', join(folder, 'link.csv'));
  file('model.npy', read('vae.safetensors'));
  const reader = fromRoot('www/models/reader.safetensors');
  for (const [args, reason] of [
    ['restore vae.safetensors bars.csv --out link.csv', /one of the files of images/],
    ['sample vae.safetensors --out model.npy', /is a model/],
    ['sample vae.safetensors', /give --out/],
    ['encode vae.safetensors bars.csv --out c.png', /\.npy or \.csv/],
    ['sample vae.safetensors --label top --out x.csv', /not told the labels/],
    ['sample diffusion.safetensors --label 0 --out x.csv', /no class "0" \(left, top\)/],
    ['sample READER --out x.csv', /cannot make images/],
  ])
    refuses(
      args.split(' ').map((word) => word.replace('READER', reader)),
      reason,
    );
  assert.deepEqual([`${read('bars.csv')}`, read('model.npy')], [table(IMAGES), read('vae.safetensors')]);
});

test('the scoring command tells copies of training digits from real ones that were never seen', async () => {
  const scores = [];
  for (const shard of ['train-0', 'train-1']) {
    const digits = await readDataset([shard]);
    const pixels = Array.from({ length: 1000 }, (_, index) => digits.example(index).tiles.pixels);
    const fields = "{'descr': '|u1', 'fortran_order': False, 'shape': (1000, 28, 28), }".padEnd(117);
    file(
      'digits.npy',
      Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00v\x00${fields}\n`, 'latin1'), ...pixels]),
    );
    const script = [fromRoot('scripts/score-samples.js'), join(folder, 'digits.npy')];
    scores.push(JSON.parse(spawnSync(process.execPath, script, { encoding: 'utf8' }).stdout));
  }
  const [copies, unseen] = scores;
  assert.ok(
    copies.novelty === 0 && Math.abs(unseen.novelty - 1) < 0.1 && unseen.distance < 4,
    JSON.stringify(scores),
  );
});

test('views cross into JavaScript as typed arrays and plain objects', async () => {
  const digits = await readDataset(['train-0']);
  const recipe = {
    data: { train: 300, leave_out: [0] },
    layers: [{ units: 4, activation: 'linear' }],
    finetune: { epochs: 1, optimizer: 'adam', variational: {} },
  };
  const run = new engine.Run(JSON.stringify(recipe), digits);
  run.supplyTest(digits);
  assert.equal(run.anomalies(), undefined);
  run.advance(Infinity);
  const [{ errors, isOdd, labels }, { pixels }] = [run.anomalies(), run.example(10_001).tiles];
  assert.ok(
    errors instanceof Float32Array && isOdd instanceof Uint8Array && labels[1] === 0 && isOdd[1] === 1,
  );
  assert.deepEqual(Object.keys(run.history().losses[0].terms), ['kl', 'reconstruction']);
  const flow = run.flow(pixels, { erased: new Uint8Array(784).fill(1), corruption: { level: 0.5 } });
  assert.ok(flow.layers[0].values instanceof Uint8Array && Math.abs(flow.holeError - flow.error) < 0.01);
  assert.ok(Math.abs(run.flow(pixels).error - errors[1]) < 0.01);
  assert.deepEqual([run.examples([1]).pixels, run.nearest(pixels, 1).tiles.pixels], [pixels, pixels]);
  const hole = run.holeError(pixels);
  assert.equal(engine.compare(hole, hole), 'same');
  assert.throws(() => run.model().encode(new Uint8Array(5)), { kind: 'input' });
  assert.deepEqual(
    [
      engine.rasterise([]),
      engine.rasterise([
        [
          [0, 0],
          [0, 50],
        ],
      ]).side,
    ],
    [undefined, 28],
  );
});
