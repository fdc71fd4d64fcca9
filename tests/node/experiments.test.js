// The lessons' experiments, run without the page: are they fair, and is what they conclude true?
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { MNIST, subjectOf } from '../../js/engine/fingerprint.js';
import { valueAt } from '../../js/engine/recipes.js';
import startReaders, { Importer } from '../../js/engine/wasm/readers/sdae.js';
import { engine, readDataset } from '../../scripts/engine.js';
import { conclusionOf } from '../../www/lessons/experiments/conclusion.js';
import { specsOf } from '../../www/lessons/experiments/experiment.js';
import rates from '../../www/results/rates.json' with { type: 'json' };

await startReaders({
  module_or_path: readFileSync(new URL('../../js/engine/wasm/readers/sdae_bg.wasm', import.meta.url)),
});
const designs = {};
for (const file of readdirSync(new URL('../../www/lessons/experiments/', import.meta.url))) {
  const { default: design } = await import(`../../www/lessons/experiments/${file}`);
  if (design) designs[file.replace('.js', '')] = design;
}
const [digits, testDigits] = await Promise.all([readDataset(['train-0']), readDataset(['test'])]);

const settingsOf = ({ controls }, changes) => ({
  ...Object.fromEntries(Object.entries(controls).map(([name, { initial }]) => [name, initial])),
  seed: 1,
  size: 1,
  ...changes,
});

/** Every control at its first option, and then every control at its last. */
const ends = ({ controls }) =>
  [0, -1].map((end) =>
    Object.fromEntries(
      Object.entries(controls).flatMap(([name, { kind, options }]) =>
        options
          ? [
              [
                name,
                kind === 'several'
                  ? options.slice(end, end ? undefined : 2).map(([value]) => value)
                  : options.at(end)[0],
              ],
            ]
          : [],
      ),
    ),
  );

/** `count` images of this `side`, each from `draw(index) → [label, pixelAt(x, y)]`, with x and y from 0 to 1. */
function ownData(count, side, draw) {
  const rows = Array.from({ length: count }, (_, index) => {
    const [label, pixelAt] = draw(index);
    return [
      label,
      ...Array.from({ length: side ** 2 }, (_, at) =>
        pixelAt(((at % side) + 0.5) / side, (Math.floor(at / side) + 0.5) / side),
      ),
    ];
  });
  const [importer, file] = [new Importer({ label: 'first' }), Buffer.from(rows.join('\n'))];
  importer.add('images.csv', file.length, (start, end) => file.subarray(start, end));
  const { summary, bytes } = importer.read();
  const { fingerprint, classes, ink } = summary;
  return Object.assign(engine.OwnData.unpack(fingerprint, classes, bytes, ink), { fingerprint });
}

function digit(index) {
  const { label, tiles } = digits.example(index);
  return [label, (x, y) => tiles.pixels[28 * Math.floor(28 * y) + Math.floor(28 * x)]];
}

let state = 1;
function random(below) {
  state = (state * 48_271) % 2_147_483_647;
  return state % below;
}

function finish({ name, recipe }, own) {
  const fitted = own ? own.fit(recipe).recipe : recipe;
  const run = new engine.Run(fitted, own?.train() ?? digits);
  run.supplyTest(testDigits);
  while (run.advance(1000));
  const [outline, { progress, training_examples }] = [engine.outline(fitted), run.report()];
  assert.equal(progress.state, 'done', `${name}: ${progress.failure}`);
  async function ask(method, ...args) {
    const answer = (method in run ? run : run.model())[method](...args);
    while (answer?.advance?.(1000));
    return answer?.advance ? answer.result() : answer;
  }
  const facts = { progress, trainingExamples: training_examples };
  return { name, outline, recipe: JSON.parse(outline.recipe), ask, ...facts };
}

async function carryOut(lesson, changes, own) {
  const [design, data] = [designs[lesson], subjectOf(own?.fingerprint)];
  const made = settingsOf(design, changes);
  const runs = specsOf(design, made, data).map((spec) =>
    finish(spec, spec.recipe.includes('"points"') ? undefined : own),
  );
  const conclude = (order) => conclusionOf(design, { runs, made, data }, order);
  const { finding, caveats } = await conclude(engine.compare);
  assert.doesNotMatch(
    finding + caveats,
    /NaN|undefined|Infinity|–(?!\d)|\d{4}%|\[object/,
    `${lesson}: ${finding} ${caveats}`,
  );
  return { finding, caveats, runs, conclude };
}

function differences(a, b, path = '') {
  if (!(a instanceof Object && b instanceof Object))
    return a === b ? [] : [path.slice(1).replace(/\.\d+/, '')];
  return [
    ...new Set(Object.keys({ ...a, ...b }).flatMap((key) => differences(a[key], b[key], `${path}.${key}`))),
  ];
}

test('arms that are compared differ in the one thing, as the engine fills them in', () => {
  for (const [lesson, changes, a, b, thing] of [
    ['sparsity', {}, 'No penalty', 'KL penalty', 'layers.sparsity'],
    ['sparsity', {}, 'All kept', 'k-sparse', 'layers.top_k'],
    ['filters', {}, '0% corruption', '20% corruption', 'layers.corruption.level'],
    ['gaps', {}, 'Pixels hidden', 'Patches hidden', 'finetune.corruption.kind'],
    ['vae', {}, 'Plain', 'Variational', 'finetune.variational'],
    ['vae', {}, 'Plain, two numbers', 'Variational, two numbers', 'finetune.variational'],
    ['diffusion', { level: 5 }, 'A range of levels', 'σ = 5 alone', 'finetune.diffusion.low'],
    ['depth', {}, 'Usual weights', 'Small weights', 'init.scale'],
    ['depth', {}, 'Usual weights', 'Large weights', 'init.scale'],
    ['depth', {}, 'Usual weights', 'ReLU', 'layers.activation'],
    ['depth', {}, 'Usual weights', 'Pre-trained', 'pretrain'],
    ['table', { run: 'fast' }, 'Modern stack', 'Without pre-training', 'pretrain'],
  ]) {
    const specs = specsOf(designs[lesson], settingsOf(designs[lesson], changes), MNIST);
    const pair = [a, b].map((arm) =>
      JSON.parse(engine.outline(specs.find(({ name }) => name === arm).recipe).recipe),
    );
    // Without pre-training, the fields of the autoencoders are idle.
    const idle = pair.every(({ pretrain }) => pretrain) ? /^$/ : /^layers\.(decoder|loss|tied|rate)$/;
    assert.deepEqual(
      differences(...pair).filter((path) => !idle.test(path)),
      [thing],
      `${a} against ${b}`,
    );
  }
});

test('each lesson’s recording is of its present default runs', () => {
  for (const [lesson, design] of Object.entries(designs)) {
    const { runs } = JSON.parse(
      gunzipSync(readFileSync(new URL(`../../www/results/lessons/${lesson}.json.gz`, import.meta.url))),
    );
    const recipes = specsOf(design, settingsOf(design), MNIST).map(
      ({ recipe }) => engine.outline(recipe).recipe,
    );
    assert.deepEqual(
      runs.map(({ outline }) => outline.recipe),
      recipes,
      `run: node scripts/record.js ${lesson}`,
    );
  }
});

test('every arm that claims to be tuned runs with its tuned values', () => {
  let count = 0;
  for (const design of Object.values(designs)) {
    for (const settings of ends(design).map((changes) => settingsOf(design, changes))) {
      const specs = specsOf(design, settings, MNIST);
      for (const [index, { tuned }] of design.runs(settings, MNIST).entries()) {
        for (const field of tuned?.fields ?? []) {
          assert.equal(valueAt(JSON.parse(specs[index].recipe), field), rates[tuned.key][field]);
          count++;
        }
      }
    }
  }
  assert.ok(count > 30);
});

const ON_IMAGES = Object.keys(designs).filter((name) => !['field', 'table', 'draw'].includes(name));

test('on 40 images, at both ends of every control, a conclusion says how little it rests on', async () => {
  const own = ownData(40, 8, digit);
  for (const lesson of ON_IMAGES) {
    for (const changes of ends(designs[lesson])) {
      const { caveats } = await carryOut(lesson, { ...changes, size: 0.02 }, own);
      assert.match(caveats, /only \d+ test examples.* smaller version/, lesson);
    }
  }
});

test('on random labels, mostly of one class, no classifier is said to have learnt', async () => {
  const own = ownData(600, 8, (index) => [random(20) ? 0 : 1 + random(2), digit(index)[1]]);
  for (const lesson of ['one-layer', 'backprop', 'depth', 'stack', 'pretraining']) {
    const { finding } = await carryOut(lesson, { size: lesson === 'pretraining' ? 0.02 : 0.2 }, own);
    assert.match(finding, /not clearly better than guessing|^No run did clearly better/, lesson);
    assert.doesNotMatch(finding, /It learnt|clear gain|did better than/, lesson);
  }
});

test('on large images the linear autoencoder is not said to beat PCA', async () => {
  const { finding, runs } = await carryOut('bottleneck', { size: 0.03 }, ownData(200, 40, digit));
  const [pca, linear] = runs.map(({ progress }) => progress.result.test.error);
  assert.ok(pca < linear, finding);
  assert.doesNotMatch(finding, /linear autoencoder was \d+% better/);
});

test('a code is no longer than its image, and a lossless PCA is put in plain words', async () => {
  const noise = ownData(300, 2, () => [random(2), () => random(2) * random(256)]);
  for (const [own, codes, pixels] of [
    [noise, 30, 4],
    [ownData(300, 8, digit), 60, 60],
  ]) {
    const { finding, runs } = await carryOut('bottleneck', { codes, size: 0.1 }, own);
    assert.equal(runs[0].recipe.layers[0].units, pixels);
    assert.match(finding, new RegExp(`^With ${pixels} numbers PCA lost next to nothing`));
  }
});

test('the denoising sweep names the level with the lowest error on the test damage', async () => {
  const { finding, runs } = await carryOut(
    'filters',
    { levels: [0, 20, 70], size: 0.3 },
    ownData(2000, 8, digit),
  );
  const errors = runs.map(({ progress }) => progress.result.corrupted.error);
  const best = errors.indexOf(Math.min(...errors));
  assert.equal(best, 1);
  assert.match(finding, / 20% corruption repaired images with 20% damage best/);
});

test('each comparison can come out either way, or tie', async () => {
  const own = ownData(1000, 8, digit);
  for (const lesson of ['bottleneck', 'sparsity', 'depth', 'stack', 'gaps']) {
    const { conclude } = await carryOut(lesson, { size: 0.2, codes: 5, depth: 2 }, own);
    const findings = await Promise.all(
      ['lower', 'same', 'higher'].map(async (order) => (await conclude(() => order)).finding),
    );
    assert.equal(new Set(findings).size, 3, findings.join('\n'));
  }
});

test('Denoising names whichever level won, and a tie as a tie', async () => {
  const { conclude } = await carryOut('filters', { size: 0.2 }, ownData(1000, 8, digit));
  const { finding } = await conclude(() => 'lower');
  const scores = [...finding.matchAll(/error ([\d.]+)%?, against ([\d.]+)/g)];
  assert.equal(scores.length, 2, finding);
  for (const [, best, rival] of scores) assert.ok(Number(best) <= Number(rival), finding);
  assert.doesNotMatch(finding, /a tie/);
  assert.match((await conclude(() => 'same')).finding, /in a tie with/);
});

test('the field agrees with the theory under small noise, and is said not to under a large penalty', async () => {
  assert.match((await carryOut('field', { size: 0.5, points: '' })).finding, /as the theory says/);
  const { finding } = await carryOut('field', { method: 'jacobian', sigma: 0.6, size: 0.3 });
  assert.match(finding, /does not follow it between the points/);
  assert.match((await carryOut('field', { sigma: 0.05, size: 0.05, points: '0.0' })).finding, /^At σ = 0.05/);
});

test('Table 5.1 calls the full-size result a tie', async () => {
  assert.match(
    (await carryOut('table', { size: 0.01 })).finding,
    /At full size, by precomputed totals, .* tied with its control/,
  );
});
