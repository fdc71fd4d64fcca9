import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { loadModel, resume, train } from '../../js/api/index.js';
import { engine } from '../../scripts/engine.js';
import { cli, file, interrupt, json, paste, read, refuses } from '../support/command.js';

const shard = (name) => readFileSync(new URL(`../../www/data/${name}.idx.gz`, import.meta.url));
const [pixels, labels] = [
  gunzipSync(shard('test-images')).subarray(16),
  gunzipSync(shard('test-labels')).subarray(8),
];
const image = (index) => [...pixels.subarray(784 * index, 784 * (index + 1))];
const csv = (name, row, count = 1000) =>
  file(name, Array.from({ length: count }, (_, index) => row(image(index), labels[index]).join()).join('\n'));

const PLAIN = csv('plain.csv', (ink, label) => [label, ...ink]);
const RECIPE = file('recipe.json', { finetune: { epochs: 3 }, measure: { times: 1 } });

test('a folder of IDX files is read, described on stderr and learnt', () => {
  for (const [from, to] of Object.entries({ 'train-0': 'train', test: 't10k' })) {
    file(`idx/${to}-images-idx3-ubyte.gz`, shard(`${from}-images`));
    file(`idx/${to}-labels-idx1-ubyte.gz`, shard(`${from}-labels`));
  }
  file('idx/README', 'Digits.');
  const { stdout, stderr } = cli('train', RECIPE, '--data', 'idx', '--json');
  assert.match(stderr, /^Data: 10000 training and 10000 test images of 28 × 28, 10 classes/);
  assert.match(stderr, /Left out: idx\/README/);
  const { test_errors, recipe } = JSON.parse(stdout);
  assert.ok(test_errors < 1300 && recipe.data.set === 'own', stdout);
});

test('flags undo another layout, which then trains the same model', () => {
  const flipped = (ink) => ink.map((_, at) => 2 * ink[28 * (at % 28) + Math.floor(at / 28)]);
  const odd = csv('odd.csv', (ink, label) => [...flipped(ink), label]);
  json('train', RECIPE, '--data', PLAIN, '--out', 'plain');
  json('train', RECIPE, '--data', odd, '--transpose', '--label', 'last', '--white', '510', '--out', 'odd');
  assert.ok(read('plain').equals(read('odd')));
});

test('files of one name are told apart by their folders, and --test names the test file', () => {
  const few = (name) => csv(name, (ink, label) => [label, ...ink.reverse()], 150);
  const train = file('train/rows.csv', read(PLAIN));
  assert.equal(json('train', RECIPE, '--data', train, '--data', few('test/rows.csv')).test_images, 150);
  const held = few('held/plain.csv');
  assert.equal(json('train', RECIPE, '--data', PLAIN, '--data', held, '--test', held).test_images, 150);
});

test('--test loads a file that --data does not give', () => {
  const held = csv('held.csv', (ink, label) => [label, ...ink.reverse()], 150);
  assert.equal(json('train', RECIPE, '--data', PLAIN, '--test', held).test_images, 150);
  refuses(['train', RECIPE, '--data', PLAIN, '--test', held, '--out', held], /would replace the data/);
  refuses(['train', RECIPE, '--data', PLAIN, '--test', 'absent.csv'], /"absent.csv", which is not one of/);
});

test('a model of ink on paper scores like one of the digits, and takes images as its files have them', async () => {
  const onPaper = (ink) =>
    ink.map((value, at) => 196 - (value >> 1) + (Math.imul(at + value, 2654435761) >>> 29));
  const paper = csv('paper.csv', (ink, label) => [label, ...onPaper(ink)]);
  const recipe = file('longer.json', { finetune: { epochs: 10 }, measure: { times: 1 } });
  /** All are tested on the same thousand digits. */
  function error(name, change, ...args) {
    const rows = Array.from({ length: 1000 }, (_, at) => [labels[2000 + at], ...change(image(2000 + at))]);
    return json('train', recipe, '--data', name, '--test', file('unseen.csv', rows.join('\n')), ...args)
      .test_error;
  }
  const [clean, converted] = [
    error(PLAIN, (ink) => ink, '--out', 'clean'),
    error(paper, onPaper, '--out', 'paper'),
  ];
  const kept = error(paper, onPaper, '--ink', 'keep');
  assert.ok(converted < clean + 0.02 && kept > converted, `${[clean, converted, kept]}`);
  const unseen = Array.from({ length: 200 }, (_, index) => 1000 + index);
  async function rightAnswers(name, images) {
    const answers = await (await loadModel(read(name))).classifyImages(images);
    return unseen.filter((index, at) => answers[at].label === `${labels[index]}`).length;
  }
  const images = unseen.map(image);
  const right = [await rightAnswers('clean', images), await rightAnswers('paper', images.map(onPaper))];
  assert.ok(right[0] > 120 && right[1] > right[0] - 12, `${right}`);
});

test('the API refuses an odd option for reading by its name', async () => {
  const data = [new File([read(PLAIN)], PLAIN)];
  for (const [options, reason] of [
    [{ lable: 'first' }, /no option "lable"/],
    [{ white: Number.NaN }, /option white must be a number/],
    [{ test: ['a'] }, /option test must be/],
    ['first', /must be an object/],
  ])
    await assert.rejects(train('logistic', { data, read: options }), reason);
});

/** Written by release 0.1.0, with `--transpose`, from dark ink on white and a test file that repeats six rows. */
const old = (name) => readFileSync(new URL(`../fixtures/own-data-1/${name}`, import.meta.url));
const { summary: OLD, packed } = JSON.parse(old('stored.json'));

test('a checkpoint of the first release goes on from its files, however it is named', async () => {
  const data = ['train.csv', 'test.csv'].map((name) => file(`old/data/${name}`, old(name)));
  const flags = ['--data', 'old/data', '--transpose', '--out', 'old/model'];
  const recipe = file('old/recipe.json', old('recipe.json'));
  const fresh = json('train', recipe, ...flags);
  assert.notEqual(fresh.recipe.data.fingerprint, OLD.fingerprint);

  const checkpoint = file('old/run.checkpoint.safetensors', old('checkpoint.safetensors'));
  const pinned = file('old/pinned.json', (await loadModel(old('model.safetensors'))).recipe);
  for (const args of [
    ['--resume', checkpoint],
    [recipe, '--resume'],
    [recipe, '--resume', checkpoint],
    [pinned],
  ]) {
    const { stdout, stderr } = cli('train', ...args, ...flags, '--json');
    assert.match(stderr, new RegExp(`${OLD.fingerprint}.*\\n.*as release 0.1.0 read them`));
    // Relaxed SIMD rounds differently from the build that wrote the fixture.
    if (JSON.parse(stdout).build.startsWith('simd'))
      assert.ok(read('old/model').equals(old('model.safetensors')));
  }

  const options = { data: data.map((path) => new File([read(path)], path)), read: { transpose: true } };
  const unfound = await train(`${old('recipe.json')}`, { ...options, resume: () => undefined });
  assert.equal(unfound.model.recipe.data.fingerprint, fresh.recipe.data.fingerprint);
  await assert.rejects(resume(read(checkpoint), { ...options, read: {} }), /made on other data/);
});

test('a data set that the first release stored still unpacks, and is not converted', () => {
  const own = engine.OwnData.unpack(OLD.fingerprint, OLD.classes, Buffer.from(packed, 'base64'), OLD.ink);
  const { data } = JSON.parse(own.fit(`${old('recipe.json')}`).recipe);
  assert.deepEqual([data.fingerprint, data.ink], [OLD.fingerprint, undefined]);
  assert.ok(engine.Run.resume(old('checkpoint.safetensors'), own.train()).advance(0));
});

test('a stopped run resumes on its own data, and on no other', async () => {
  const recipe = file('long.json', {
    layers: [{ units: 100 }],
    finetune: { epochs: 60 },
    measure: { times: 1 },
  });
  const args = ['train', recipe, '--data', PLAIN, '--transpose'];
  const { checkpoint, command } = await interrupt('SIGINT', ...args, '--out', 'resumed');
  paste(command);
  json(...args, '--out', 'whole');
  assert.ok(read('resumed').equals(read('whole')));

  refuses(['train', '--resume', checkpoint], /needs data that is not loaded.*--data/);
  refuses(
    ['train', '--resume', checkpoint, '--data', PLAIN],
    /checkpoint does not fit the data: .*made on other data/,
  );
  refuses(['train', recipe, '--data', PLAIN, '--resume'], /no checkpoint of this run.*other data/);
});

test('bad data is refused in one line', () => {
  const train = (...args) => ['train', RECIPE, ...args];
  refuses(train('--data', PLAIN, '--ink', 'blue'), /ink must be dark, light or keep/);
  refuses(train('--data', 'absent'), /cannot read absent: no such file/);
  refuses(train('--data', file('ragged.csv', `${read(PLAIN)}\n1,2,3`)), /ragged\.csv.*1001/);
  refuses(train('--data', PLAIN, '--out', PLAIN), /would replace the data/);
  refuses(train('--data', PLAIN, '--white', 'much'), /--white must be more than 0/);
  refuses(train('--transpose'), /--transpose needs --data/);
  const either = csv('either.csv', (ink, label) => [label, ...ink.slice(400, 403), 9 - label]);
  refuses(train('--data', either), /add --label first or --label last/);
});

test('a checkpoint of dense images that was made without centring goes on without', async () => {
  const dense = (ink) =>
    ink.map((value, at) =>
      at === 783 ? 0 : Math.max(value, 60 + (Math.imul(at + ink[400], 2654435761) >>> 25)),
    );
  const data = [new File([read(csv('dense.csv', (ink, label) => [label, ...dense(ink)], 300))], 'dense.csv')];
  const recipe = { layers: [{ units: 8 }], finetune: { epochs: 2 } };
  const { model } = await train(recipe, { data });
  // As the first release wrote it: a recipe that is run as it stands has no `centre`.
  const { centre, ...asFitted } = model.recipe.data;
  assert.equal(centre, true);
  const stopper = new AbortController();
  const old = { ...model.recipe, data: asFitted };
  const { checkpoint } = await train(old, {
    data,
    signal: stopper.signal,
    onData: () => stopper.abort(),
  }).catch((stop) => stop);
  const whole = await (await train(old, { data })).model.save();
  for (const resume of [checkpoint, () => checkpoint])
    assert.deepEqual(await (await train(recipe, { data, resume })).model.save(), whole);
});

test('spaced labels beside noisy paper are asked about, and a model takes its own output back unchanged', async () => {
  const onPaper = (ink, seed) =>
    ink.map((value, at) => 217 - (value >> 1) + (Math.imul(at + seed + 1, 2654435761) >>> 29));
  const rows = Array.from({ length: 200 }, (_, index) => [
    [3, 7, 20][index % 3],
    ...onPaper(image(index), 999 * index),
  ]);
  const data = [new File([rows.join('\n')], 'paper.csv')];
  const recipe = { layers: [{ units: 6 }], pretrain: { epochs: 1 } };
  await assert.rejects(train(recipe, { data }), { kind: 'question' });
  const { model } = await train(recipe, { data, read: { label: 'first' } });
  assert.match(model.recipe.data.ink, /^dark/);
  const asGiven = { data: [new File([[image(0), image(1)].join('\n')], 'black.csv')], read: { ink: 'keep' } };
  assert.deepEqual(await model.encode([image(0), image(1)]), await model.encode(asGiven));
});
