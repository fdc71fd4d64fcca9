import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { cli, file, interrupt, json, paste, read, refuses } from './command.js';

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
  assert.match(stderr, /Left out: README/);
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
  refuses(train('--data', 'absent'), /cannot read absent: no such file/);
  refuses(train('--data', file('ragged.csv', `${read(PLAIN)}\n1,2,3`)), /ragged\.csv.*1001/);
  refuses(train('--data', PLAIN, '--out', PLAIN), /would replace the data/);
  refuses(train('--data', PLAIN, '--white', 'much'), /--white must be more than 0/);
  refuses(train('--transpose'), /--transpose needs --data/);
  const either = csv('either.csv', (ink, label) => [label, ...ink.slice(400, 403), 9 - label]);
  refuses(train('--data', either), /add --label first or --label last/);
});
