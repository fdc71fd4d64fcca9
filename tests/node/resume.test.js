import assert from 'node:assert/strict';
import { test } from 'node:test';
import { file, interrupt, json, paste, read, refuses } from '../support/command.js';

const RECIPE = file('run.json', {
  data: { train: 10_000 },
  layers: [{ units: 100, corruption: { level: 0.2 } }],
  pretrain: { epochs: 2, optimizer: 'adam' },
  finetune: { epochs: 8, momentum: 0.9 },
  measure: { times: 1 },
});
const TRAIN = ['train', RECIPE, '--seed', '3'];
const whole = json(...TRAIN, '--out', 'whole');
const isWhole = (name) => assert.ok(read(name).equals(read('whole')), `${name} differs`);

test('Ctrl-C spares other files, and the printed command ends with the same bits', async () => {
  const [out, taken] = ["it's mine.safetensors", "it's mine.checkpoint.safetensors"];
  file(taken, 'precious');
  json('train', 'xor', '--out', out);
  const older = read(out);
  const { status, checkpoint, command } = await interrupt('SIGINT', ...TRAIN, '--out', out);
  assert.deepEqual([status, checkpoint], [130, "it's mine.checkpoint-2.safetensors"]);
  assert.deepEqual([read(out), `${read(taken)}`], [older, 'precious']);
  paste(command);
  isWhole(out);
});

test('the first command with --resume finds its own checkpoint, however often it is stopped', async () => {
  const args = [...TRAIN, '--out', file('sub/again', '')];
  const first = await interrupt('SIGTERM', ...args);
  assert.deepEqual([first.status, first.checkpoint], [143, 'sub/again.checkpoint.safetensors']);
  const before = read(first.checkpoint);
  const second = await interrupt('SIGHUP', 'train', '--resume', ...args.slice(1));
  assert.equal(second.checkpoint, first.checkpoint);
  assert.ok(!read(first.checkpoint).equals(before));

  const other = await interrupt('SIGINT', 'train', RECIPE, '--out', 'sub/again');
  assert.equal(other.checkpoint, 'sub/again.checkpoint-2.safetensors');
  const { test_errors, updates } = json(...args, '--resume');
  assert.deepEqual([test_errors, updates], [whole.test_errors, whole.updates]);
  isWhole('sub/again');
});

test('a checkpoint can be named beside its recipe, and only that recipe', async () => {
  const { checkpoint } = await interrupt('SIGINT', ...TRAIN);
  assert.equal(checkpoint, 'run.checkpoint.safetensors');
  json(...TRAIN, `--resume=${checkpoint}`, '--out', 'named', '--threads', '1');
  isWhole('named');

  refuses(['train', RECIPE, '--resume', checkpoint], /of another run: its seed is 3, not 1/);
  refuses(['train', '--resume', checkpoint, '--seed', '4'], /its seed is 3, not 4/);
  refuses(['train', RECIPE, '--seed', '9', '--resume'], /found no checkpoint of this run.*seed is 3, not 9/);
  refuses(['train', checkpoint], /needs --resume/);
  refuses(['train', '--resume'], /give one checkpoint/);
  refuses(['train', '--resume', file('cut', read(checkpoint).subarray(0, 9000))], /not a whole safetensors/);
});

test('what is not a checkpoint is refused', () => {
  refuses(['train', '--resume', 'whole'], /a model file, not a checkpoint/);
  refuses([...TRAIN, '--resume', 'whole'], /a model file, not a checkpoint/);
  refuses(['train', '--resume', 'absent'], /"absent" is neither a file/);
});
