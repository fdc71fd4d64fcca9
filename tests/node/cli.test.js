import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { cli, file, folder, json, paste, read, refuses } from '../support/command.js';

const SMALL = {
  data: { train: 3000 },
  layers: [{ units: 40 }],
  pretrain: { epochs: 2 },
  finetune: { epochs: 5, rate: 0.5 },
};
const ONE = [
  [
    [5, 0],
    [5, 9],
  ],
];
const SEVEN = [
  [
    [0, 0],
    [60, 0],
    [25, 90],
  ],
];

test('the thesis’s logistic regression makes exactly the tutorial’s errors', () => {
  const { test_errors, test_images, validation_errors, best_epoch, stopped_epoch } = json(
    'train',
    'thesis-logistic',
  );
  assert.deepEqual(
    [test_errors, test_images, validation_errors, best_epoch, stopped_epoch],
    [719, 9600, 720, 73, 74],
  );
});

test('a seed fixes the file, whose weights give the reported error in plain JavaScript', () => {
  const [result] = ['a', 'b'].map((out) =>
    json('train', file('small.json', SMALL), '--seed', '5', '--out', out),
  );
  json('train', 'small.json', '--out', 'c');
  assert.deepEqual(read('a'), read('b'));
  assert.notDeepEqual(read('a'), read('c'));

  const bytes = read('a');
  const start = 8 + bytes.readUInt32LE(0);
  const header = JSON.parse(bytes.toString('utf8', 8, start));
  assert.equal(JSON.parse(header.__metadata__.recipe).seed, 5);
  const tensor = (name) =>
    new Float32Array(
      Uint8Array.from(bytes.subarray(...header[name].data_offsets.map((at) => start + at))).buffer,
    );
  const linear = (name) => {
    const [weight, bias] = [tensor(`${name}.weight`), tensor(`${name}.bias`)];
    return (x) =>
      bias.map((b, unit) =>
        x.reduce((sum, value, input) => sum + value * weight[unit * x.length + input], b),
      );
  };
  const [layer, head] = [linear('layers.0'), linear('head')];
  const [images, labels] = ['images', 'labels'].map((kind) =>
    gunzipSync(readFileSync(new URL(`../../www/data/test-${kind}.idx.gz`, import.meta.url))),
  );
  const wrong = labels.subarray(8).filter((label, index) => {
    const x = Float32Array.from(images.subarray(16 + 784 * index, 16 + 784 * (index + 1))).map(
      (pixel) => pixel / 255,
    );
    const scores = head(layer(x).map((z) => 1 / (1 + Math.exp(-z))));
    return scores.indexOf(Math.max(...scores)) !== label;
  });
  assert.equal(result.test_images, 10_000);
  assert.ok(
    Math.abs(wrong.length - result.test_errors) <= 1 && wrong.length < 1500,
    `${wrong.length} against ${result.test_errors}`,
  );
  assert.deepEqual(json('classify', file('one.json', [ONE]), '--model', 'a'), [1]);
});

test('a recipe saved on Windows trains the same', () => {
  const windows = `\uFEFF${JSON.stringify(SMALL, null, 2).replaceAll('\n', '\r\n')}\r\n`;
  assert.equal(
    json('train', file('windows.json', windows)).test_errors,
    json('train', file('small.json', SMALL)).test_errors,
  );
});

test('a recipe can come through a pipe', () => {
  paste(`echo '{ "data": { "train": 100 }, "finetune": {} }' | sdae-lab train /dev/stdin --out piped`);
  assert.match(read('piped').toString(), /head\.weight/);
});

test('classify prints a digit for each drawing and null for a blank', () => {
  assert.deepEqual(json('classify', file('strokes.json', [SEVEN, [], ONE, [[[3, 3]]]])), [7, null, 1, null]);
});

test('a run that diverges fails, and leaves an existing model file alone', () => {
  const recipe = {
    ...SMALL,
    layers: [{ units: 9, activation: 'linear', decoder: 'linear' }],
    pretrain: { rate: 100 },
  };
  json('train', 'xor', '--out', 'kept');
  const older = read('kept');
  const { status, stderr } = cli('train', file('wild.json', recipe), '--out', 'kept');
  assert.equal(status, 1);
  assert.match(stderr, /diverged/);
  assert.deepEqual(read('kept'), older);
  assert.ok(existsSync(join(folder, 'kept.diverged')));
});

test('--version and --help answer on stdout', () => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)));
  assert.equal(cli('--version').stdout, `${version}\n`);
  const manual = readFileSync(new URL('../../docs/command-line.md', import.meta.url), 'utf8');
  const flags = cli('train', '--help').stdout.match(/--\w+/g);
  assert.ok(flags.includes('--resume'));
  assert.deepEqual(
    flags.filter((flag) => !manual.includes(flag)),
    [],
  );
});

test('any number of threads gives the same file, and every core is the default', () => {
  const recipe = file('wide.json', {
    data: { train: 2000 },
    layers: [{ units: 300 }],
    pretrain: { epochs: 1 },
    finetune: { epochs: 1 },
  });
  const counts = [['--threads', '1'], ['--threads', '3'], []].map(
    (flags, index) => json('train', recipe, '--out', `threads-${index}`, ...flags).threads,
  );
  assert.deepEqual(counts.slice(0, 2), [1, 3]);
  assert.equal(counts[2] > 1, availableParallelism() > 1);
  for (const other of ['threads-1', 'threads-2']) assert.ok(read('threads-0').equals(read(other)));
});

for (const [args, reason] of [
  [['train'], /give one preset/],
  [['train', 'quik'], /"quik" is neither a file nor a preset/],
  [['train', 'quick', '--seed', '1.5'], /--seed must be a whole number/],
  [['train', 'quick', '--epochs', '3'], /Unknown option '--epochs'/],
  [['train', 'thesis-stacked', '--out', 'no/such/folder/model'], /cannot write no\/such\/folder\/model/],
  [['train', file('typo.json', { finetune: { rat: 1 } })], /finetune\.rat: unknown field/],
  [['train', file('broken.json', '{"layers": ['), '--seed', '2'], /not valid JSON/],
  [['classify', 'absent.json'], /cannot read absent\.json/],
  [['classify', file('flat.json', [[[1, 2]]])], /drawing 1: stroke 1, point 1/],
  [['classify', file('one.json', [ONE]), '--model', 'one.json'], /not a whole safetensors file/],
  [['train', 'quick', '--out', ''], /--out needs a file name/],
  [['train', 'typo.json', '--out', './typo.json'], /would replace the recipe/],
  [['train', 'quick', '--threads', '0'], /--threads must be a whole number from 1/],
  [['train', file('list.json', []), '--seed', '2'], /recipe/],
  [['classify', 'broken.json'], /the drawings are not valid JSON/],
  [['--port', '70000'], /--port must be a whole number/],
  [['--host', ''], /--host needs an address/],
  [['fly'], /no command "fly"/],
]) {
  test(`sdae-lab ${args.join(' ')} fails in one line`, () => {
    refuses(args, reason);
    assert.ok(!readdirSync(folder).some((name) => name.endsWith('.part')));
  });
}

test('a score stands beside the trivial one, and stopping early is reported', () => {
  const finetune = { epochs: 500, rate: 1e-30, patience: 100 };
  const idle = file('idle.json', {
    data: { train: 1000, validation: 500 },
    layers: [{ units: 2 }],
    finetune,
  });
  assert.match(
    cli('train', idle).stdout,
    /commonest class gives \d+\.\d\d%: this model is not clearly better\.\nIt stopped early/,
  );
  const { beats_trivial, trivial_error, stopped_early } = json('train', 'logistic');
  // MNIST's test set has 1,135 ones.
  assert.deepEqual([beats_trivial, trivial_error.toFixed(4), stopped_early], [true, '0.8865', false]);
});
