// `npm run test:pytorch`: runs the manual's PyTorch snippets on saved models. PYTHON names the interpreter.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fromRoot } from '../../scripts/shell.js';
import { codeBlocks, project } from './support.js';

const [snippet, sampling] = codeBlocks('command-line.md', 'python');
const user = project();
symlinkSync(fromRoot('www'), join(user.folder, 'www'));
user.write(
  'mixed.json',
  JSON.stringify({
    data: { train: 5000, divisor: 256 },
    layers: ['sigmoid', 'tanh', 'linear'].map((activation) => ({ units: 50, activation })),
    pretrain: { epochs: 1, rate: 0.01 },
    finetune: { epochs: 5 },
  }),
);

test('the snippet has ten lines', () => assert.equal(snippet.trim().split('\n').length, 10));

for (const recipe of ['quick', 'logistic', 'mixed.json']) {
  test(`PyTorch makes as many test errors with ${recipe}`, (t) => {
    const command = [fromRoot('bin/sdae-lab.js'), 'train', recipe, '--out', 'model.safetensors', '--json'];
    const ours = JSON.parse(user.run(process.execPath, ...command).stdout).test_errors;
    const theirs = Number(user.run(process.env.PYTHON ?? 'python3', '-c', snippet).stdout);
    t.diagnostic(`${ours} here, ${theirs} in PyTorch`);
    assert.equal(theirs, ours);
  });
}

test('PyTorch samples as well as the command line from a diffusion model', (t) => {
  const node = (script, ...args) => user.run(process.execPath, fromRoot(script), ...args).stdout;
  node('bin/sdae-lab.js', 'train', 'diffusion', '--out', 'model.safetensors');
  node('bin/sdae-lab.js', 'sample', 'model.safetensors', '--count', '5000', '--out', 'ours.npy');
  user.run(process.env.PYTHON ?? 'python3', '-c', sampling);
  const [ours, theirs] = ['ours.npy', 'samples.npy'].map((name) =>
    JSON.parse(node('scripts/score-samples.js', name)),
  );
  t.diagnostic(`${JSON.stringify(ours)} here, ${JSON.stringify(theirs)} in PyTorch`);
  // Each draws its own noise.
  for (const [figure, slack] of Object.entries({ distance: 0.3, agreement: 1, novelty: 0.03 }))
    assert.ok(Math.abs(ours[figure] - theirs[figure]) <= slack, figure);
});
