import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { Diverged, loadModel, resume, Stopped, train } from '../../js/api/index.js';

const RECIPE = {
  data: { train: 5000, classes: [7, 1, 4], divisor: 256 },
  layers: [{ units: 30 }],
  pretrain: { epochs: 1 },
  finetune: { epochs: 2 },
};
const ENDLESS = { data: { train: 1000 }, layers: [{ units: 100 }], finetune: { epochs: 10_000 } };
const idx = (kind, skip) =>
  gunzipSync(readFileSync(new URL(`../../www/data/test-${kind}.idx.gz`, import.meta.url))).subarray(skip);

const seen = [];
const { model, result } = await train(RECIPE, { seed: 2, onProgress: (progress) => seen.push(progress) });

test('progress only rises, and ends at 1', () => {
  const fractions = seen.map(({ fraction }) => fraction);
  assert.deepEqual(
    fractions,
    fractions.toSorted((a, b) => a - b),
  );
  assert.deepEqual([seen.at(-1).stage, seen.at(-1).fraction, model.recipe.seed], ['finetune', 1, 2]);
});

test('a saved and loaded model misreads as many test images as the run reported', async () => {
  const [pixels, labels] = [idx('images', 16), idx('labels', 8)];
  const kept = [...labels.keys()].filter((index) => RECIPE.data.classes.includes(labels[index]));
  const copy = await loadModel(new Blob([await model.save()]));
  const answers = await copy.classifyImages(kept.map((at) => pixels.subarray(784 * at, 784 * (at + 1))));
  assert.equal(answers.filter(({ label }, at) => label !== `${labels[kept[at]]}`).length, result.test_errors);
  const [{ label, probability, probabilities }] = answers;
  assert.deepEqual(Object.keys(probabilities), ['1', '4', '7']);
  assert.ok(probability > 0.5 && probability === probabilities[label]);
});

test('a run stopped before its first step resumes to the same bits, beside another run', async () => {
  const stopper = new AbortController();
  const stopping = train(RECIPE, { seed: 2, signal: stopper.signal }).catch((error) => error);
  stopper.abort('enough');
  const { name, cause, checkpoint } = await stopping;
  assert.deepEqual([name, cause], ['AbortError', 'enough']);
  const runs = await Promise.all([resume(checkpoint), train(RECIPE, { seed: 2, threads: 1 })]);
  for (const run of runs) assert.deepEqual(await run.model.save(), await model.save());
});

test('a timer can stop a run, and so does a callback that throws', async () => {
  await assert.rejects(train(ENDLESS, { signal: AbortSignal.timeout(100) }), Stopped);
  await assert.rejects(train(ENDLESS, { signal: AbortSignal.abort() }), Stopped);
  await assert.rejects(train(ENDLESS, { onProgress: () => assert.fail('mine') }), /mine/);
});

test('a run that diverges rejects with its last good weights', async () => {
  const layers = [{ units: 9, activation: 'linear', decoder: 'linear' }];
  const error = await train({ data: { train: 500 }, layers, pretrain: { rate: 100 } }).catch(
    (error) => error,
  );
  assert.ok(error instanceof Diverged);
  assert.equal((await loadModel(await error.model.save())).recipe.pretrain.rate, 100);
});

test('bad input is refused by its cause', async () => {
  const blank = Array(784).fill(0);
  for (const [call, reason] of [
    [() => train(), /needs a recipe/],
    [() => train('quik'), /no preset "quik"/],
    [() => train({ finetune: { rat: 1 } }), /finetune\.rat: unknown field/],
    [() => train('xor', { seed: -1 }), /seed/],
    [() => train('xor', { seed: Number.NaN }), /seed/],
    [() => train('xor', { threads: 0 }), /threads must be/],
    [() => train('xor', { epochs: 3 }), /no option "epochs"/],
    [() => train('quick', { data: 'rows.csv' }), /data must be a list/],
    [() => train('quick', { data: [] }), /no files/],
    [() => resume('file.safetensors'), /a checkpoint must be a Uint8Array/],
    [() => loadModel(new Uint8Array(3)), /the model: .*safetensors/],
    [() => model.classifyImages(blank), /image 1: must be a list of pixels/],
    [() => model.classifyImages([blank, [1, 2]]), /image 2: .*784 pixels, not 2/],
    [() => model.classifyImages([blank.with(4, 0.5)]), /pixel 5 must be a whole number from 0 to 255/],
  ])
    await assert.rejects(call, reason);
});

test('a number that JSON cannot hold is refused by name, and is not taken for a default', async () => {
  for (const [field, value] of [
    ['rate', Number.NaN],
    ['epochs', Number.NaN],
    ['rate', Infinity],
  ])
    await assert.rejects(
      train({ finetune: { [field]: value } }, { seed: 2 }),
      new RegExp(`finetune.${field}`),
    );
});
