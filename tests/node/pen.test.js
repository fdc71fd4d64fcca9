import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { loadModel, train } from '../../js/api/index.js';
import { readPreset } from '../../js/api/node/presets.js';
import { engine, readDataset } from '../../scripts/engine.js';

const modelFile = (name) => readFileSync(new URL(`../../www/models/${name}.safetensors`, import.meta.url));
const load = (name) => engine.Model.load(modelFile(name));
const drawings = JSON.parse(readFileSync(new URL('../fixtures/drawings.json', import.meta.url), 'utf8'));
const digits = drawings.filter(({ label }) => label !== null);
const seven = digits.find(({ name }) => name === 'crossed 7').strokes;
const [images, testImages] = await Promise.all([readDataset(['train-0']), readDataset(['test'])]);
const examples = Array.from({ length: testImages.length }, (_, index) => testImages.example(index));
const reader = load('reader');

const mapPoints = (strokes, move) => strokes.map((points) => points.map(move));
const mistakes = (model) =>
  examples.filter(({ tiles, label }) => model.readImage(tiles.pixels).digit !== label).length;

test('the shipped reader is under 1 MB and misreads at most 1% of MNIST', () => {
  assert.ok(modelFile('reader').length < 1_000_000);
  assert.equal(examples.length, 10_000);
  assert.ok(mistakes(reader) <= 100);
});

test('the shipped models have the recipes of their presets', () => {
  const filled = (recipe) => JSON.parse(engine.outline(recipe).recipe);
  const recipeOf = (name) => JSON.parse(load(name).outline().recipe);
  for (const name of ['reader', 'reader-stack'])
    assert.deepEqual(recipeOf(name), filled(readPreset('reader')));
  for (const [name, level] of Object.entries({ plain: 0, denoiser: 0.2 })) {
    const recipe = filled(readPreset('filters'));
    recipe.layers[0].corruption.level = level;
    assert.deepEqual(recipeOf(name), recipe);
  }
});

for (const { name, label, strokes } of digits) {
  test(`the reader is sure of: ${name}, also tiny in a corner, huge and slanted`, () => {
    const moves = [
      (point) => point,
      ([x, y]) => [270 + x / 30, y / 30],
      ([x, y]) => [x * 50, y * 50 - 9000],
      ([x, y]) => [x - 0.2 * y, y],
    ];
    for (const move of moves) {
      const { digit, sure } = reader.read(mapPoints(strokes, move));
      assert.deepEqual({ digit, sure }, { digit: label, sure: true });
    }
  });
}

test('the reader is not sure of most doodles of each kind', () => {
  for (const kind of [/smiley|face/, /scribble/, /number/, /./]) {
    const doodles = drawings.filter(({ name, label }) => label === null && kind.test(name));
    const doubted = doodles.filter(({ strokes }) => !reader.read(strokes).sure);
    assert.ok(doubted.length / doodles.length >= 0.75, `${kind}: ${doubted.length} of ${doodles.length}`);
  }
});

test('a reading shows its input and its hidden layers', () => {
  const { input, layers, probabilities } = reader.read(seven);
  assert.equal(reader.readImage(input.pixels).digit, 7);
  assert.deepEqual(
    layers.map((layer) => [layer.length, Math.min(...layer), Math.max(...layer)]),
    JSON.parse(readPreset('reader')).layers.map(({ units }) => [units, 0, 255]),
  );
  assert.ok(Math.abs(probabilities.reduce((sum, p) => sum + p) - 1) < 1e-5);
});

test('blanks, taps and models that cannot classify give no reading', () => {
  for (const blank of [[], [[]], [[[5, 5]]]]) {
    assert.equal(reader.read(blank), undefined);
  }
  assert.equal(reader.readImage(new Uint8Array(784)), undefined);
  for (const name of ['reader-stack', 'denoiser']) assert.equal(load(name).read(seven), undefined);
});

test('bad input is refused by its cause', () => {
  const [pixels, denoiser] = [new Uint8Array(784), load('denoiser')];
  assert.throws(() => reader.read([[[0, Number.NaN]]]), /stroke 1, point 1: NaN is not a finite number/);
  assert.throws(() => reader.readImage(new Uint8Array(100)), /pixels needs 28 × 28 bytes, not 100/);
  assert.throws(() => denoiser.restore(pixels, new Uint8Array(3), 0), /erased needs 28 × 28 bytes/);
  assert.throws(() => denoiser.restore(pixels, pixels, 1.5), /level must be from 0 to 1/);
  assert.throws(() => reader.restore(pixels, pixels, 0), /no pre-trained autoencoders/);
  assert.throws(() => reader.decode(new Float32Array(2)), /no pre-trained autoencoders/);
  assert.throws(() => testImages.example(10_000), /no image 10000/);

  const correcting = (model, corrections) => () => engine.Run.correcting(model, images, corrections);
  const good = { strokes: seven, label: 7 };
  assert.throws(correcting(denoiser, [good]), /not a trained classifier/);
  assert.throws(correcting(reader, []), /needs 1 to 200/);
  assert.throws(correcting(reader, Array(201).fill(good)), /needs 1 to 200/);
  assert.throws(correcting(reader, [good, { ...good, label: 10 }]), /corrections\[1\]: .* no answer 10/);
  assert.throws(correcting(reader, [good, { ...good, strokes: [] }]), /corrections\[1\]: .* blank/);
});

test('every model is given the same damage, and the denoiser restores it better than the plain one', () => {
  const models = ['plain', 'denoiser', 'reader-stack'].map(load);
  const erased = Uint8Array.from({ length: 784 }, (_, pixel) => (Math.floor(pixel / 28) === 14 ? 255 : 0));
  const errors = { plain: 0, denoiser: 0, stack: 0, damage: 0 };
  for (const { tiles } of examples.slice(0, 50)) {
    const [plain, denoiser, stack] = models.map((model) => model.restore(tiles.pixels, erased, 0.3));
    assert.deepEqual(plain.clean, tiles);
    assert.deepEqual([denoiser.corrupted, stack.corrupted], [plain.corrupted, plain.corrupted]);
    plain.corrupted.pixels.forEach((ink, pixel) => {
      assert.ok(ink === 0 || (!erased[pixel] && ink === tiles.pixels[pixel]));
      errors.damage += ((ink - tiles.pixels[pixel]) / 255) ** 2;
    });
    for (const [name, { error }] of Object.entries({ plain, denoiser, stack })) errors[name] += error;
  }
  assert.ok(errors.denoiser < 0.7 * errors.plain && errors.stack < errors.damage, JSON.stringify(errors));
});

/** Drawing number `take` of a style: each coordinate is off by up to 7 in 100, in a way fixed by `take`. */
function attempt(style, take) {
  let state = 1 + 7919 * take;
  const error = () => {
    state = (state * 48_271) % 2_147_483_647;
    return 14 * (state / 2_147_483_647 - 0.5);
  };
  error();
  const points = (text) => text.split(' ').map((point) => point.split(',').map((at) => Number(at) + error()));
  return style.split(' | ').map(points);
}

const UNUSUAL = [
  { name: 'an Arabic 7, like a V', label: 7, style: '0,0 40,100 80,0' },
  { name: 'a mirrored 3', label: 3, style: '60,8 25,0 5,22 38,48 0,72 22,100 62,92' },
];
const SIGMOID = {
  data: { train: 10_000 },
  layers: [{ units: 128, corruption: { level: 0.2 } }],
  pretrain: { epochs: 1 },
  finetune: { epochs: 8, rate: 0.5 },
};

for (const [kind, make] of Object.entries({
  'the shipped reader': () => reader,
  'a sigmoid model': async () => engine.Model.load(await (await train(SIGMOID)).model.save()),
})) {
  test(`five corrections teach ${kind} a style, for at most 0.3 points of MNIST error`, async (t) => {
    const source = await make();
    const before = mistakes(source);
    for (const { name, label, style } of UNUSUAL) {
      const takes = Array.from({ length: 45 }, (_, take) => attempt(style, take));
      const right = (model) => takes.slice(5).filter((strokes) => model.read(strokes).digit === label).length;
      const corrections = takes.slice(0, 5).map((strokes) => ({ strokes, label }));
      const run = engine.Run.correcting(source, images, corrections);
      run.supplyTest(testImages);
      while (run.advance(1000));
      const [model, { state, result }] = [engine.Model.load(run.model().save()), run.report().progress];
      const figures = `${name}: ${right(source)} → ${right(model)} of 40; MNIST ${before} → ${result.test.mistakes}`;
      t.diagnostic(figures);
      assert.equal(state, 'done');
      assert.ok(right(source) <= 20 && right(model) >= 36 && result.test.mistakes <= before + 30, figures);
    }
  });
}

const classify = async (drawings, file) => (await loadModel(file)).classifyDrawings(drawings);

test('the API reads a list of drawings', async () => {
  const [first, ...blanks] = await classify([seven, [], [[[1, 1]]]]);
  assert.deepEqual(first, { digit: 7, sure: true, probability: reader.read(seven).probabilities[7] });
  assert.deepEqual(blanks, [null, null]);
});

test('the API names what is at fault in a drawing', async () => {
  for (const [json, message] of [
    ['{}', /list of drawings/],
    ['[[], 3]', /drawing 2: must be a list of strokes/],
    ['[[[], 3]]', /drawing 1: stroke 2 must be a list/],
    ['[[[[0, 0], [1, "2"]]]]', /drawing 1: stroke 1, point 2 must be two numbers/],
    ['[[], [[[0, 0], [1e999, 2]]]]', /drawing 2: stroke 1, point 2: inf is not a finite number/],
  ]) {
    await assert.rejects(classify(JSON.parse(json)), message);
  }
  await assert.rejects(classify([], modelFile('plain')), /not a trained classifier of digits/);
  await assert.rejects(classify([], new Uint8Array(9)), /the model: .*safetensors/);
});
