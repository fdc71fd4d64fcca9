// Nothing is lost under the command line and the API: killed processes, failed writes, traps and leaks.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { loadModel, train } from '../../js/api/index.js';
import { quoted } from '../../js/cli/quoting.js';
import { BIN, cli, file, folder, json, paste, read, refuses } from '../support/command.js';

const SHORT = file('short.json', { data: { train: 500 }, layers: [{ units: 30 }], finetune: { epochs: 1 } });
const API = new URL('../../js/api/index.js', import.meta.url);
const TRAP = new URL('../support/trap-in-worker.js', import.meta.url).href;
const at = (name) => join(folder, name);

/** About four seconds of training on this machine, so that there is a checkpoint well before the end. */
async function longRecipe() {
  const recipe = (epochs) => ({
    data: { train: 2000 },
    layers: [{ units: 200 }],
    finetune: { epochs },
    measure: { times: 1 },
  });
  const { seconds } = (await train(recipe(40), { threads: 1 })).result;
  return file('long.json', recipe(Math.ceil((40 * 4) / seconds)));
}
const LONG = ['train', await longRecipe(), '--threads', '1'];
json(...LONG, '--out', 'whole');

async function killOnceThereIs(name, ...args) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd: folder });
  while (!existsSync(at(name)) && child.exitCode === null) await setTimeout(20);
  await setTimeout(50);
  child.kill('SIGKILL');
  assert.equal((await once(child, 'close'))[1], 'SIGKILL');
  return child.pid;
}

test('after kill -9, --resume goes on to the same bits, says from where, and tidies up', async () => {
  file('killed/keep', '');
  const pid = await killOnceThereIs('killed/a.autosave.safetensors', ...LONG, '--out', 'killed/a');
  file(`killed/a.autosave.safetensors.${pid}.part`, 'half');
  assert.match(cli(...LONG, '--resume', '--out', 'killed/b').stderr, /^Going on from killed\/a\.autosave/);
  assert.ok(existsSync(at('killed/a.autosave.safetensors')));
  refuses(['train', SHORT, '--out', 'killed/a.autosave.safetensors'], /which is a checkpoint/);
  // As if Ctrl-C had left this before the run was resumed and killed.
  const stopper = new AbortController();
  const early = train(`${read('long.json')}`, { signal: stopper.signal }).catch(
    ({ checkpoint }) => checkpoint,
  );
  stopper.abort();
  const older = file('killed/a.checkpoint.safetensors', await early);
  assert.match(cli('train', '--resume', older).stderr, /^Going on from killed\/a\.autosave/);
  json('train', '--resume', '--out', 'killed/a');
  assert.ok(read('killed/a').equals(read('whole')) && read('killed/b').equals(read('whole')));
  assert.deepEqual(readdirSync(at('killed')), ['a', 'a.checkpoint.safetensors', 'b', 'keep']);
});

test('a trap ends in one message, whose command goes on from the latest checkpoint', () => {
  const env = { ...process.env, TRAP_WHEN: at('trapped.autosave.safetensors') };
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--import', TRAP, BIN, ...LONG, '--out', 'trapped'],
    { cwd: folder, env, encoding: 'utf8' },
  );
  assert.equal(status, 1);
  paste(
    stderr.match(/The engine crashed \(unreachable\)\. To go on: (?:npx )?(.*)/)?.[1] ?? assert.fail(stderr),
  );
  assert.ok(read('trapped').equals(read('whole')));
});

test('when the last write fails, the score is printed and the model is kept', () => {
  json('train', SHORT, '--out', 'small');
  const { status, stdout, stderr } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 50; exec "$@"', 'sh', process.execPath, BIN, 'train', SHORT, '--out', 'big'],
    { cwd: folder, env: { ...process.env, TMPDIR: folder }, encoding: 'utf8' },
  );
  assert.deepEqual([status, existsSync(at('big'))], [1, false]);
  assert.match(stdout, /^Test error/);
  execFileSync('sh', ['-c', stderr.match(/cannot write big: .* To join them: (.*)/)[1]], { cwd: folder });
  assert.ok(read('big').equals(read('small')));
});

test('--out replaces only a model, follows links, and looks again at the end', async () => {
  refuses(['train', SHORT, '--out', file('notes.txt', 'precious')], /not a model/);
  refuses(['train', 'xor', '--out', SHORT], /not a model/);
  file('far/keep', '');
  symlinkSync('far/model', at('link'));
  for (const seed of ['1', '2']) {
    json('train', SHORT, '--seed', seed, '--out', 'link');
    assert.equal((await loadModel(read('far/model'))).recipe.seed, Number(seed));
  }
  assert.ok(lstatSync(at('link')).isSymbolicLink());

  const child = spawn(process.execPath, [BIN, ...LONG, '--out', 'late'], { cwd: folder });
  await once(child.stderr, 'data');
  file('late', 'precious');
  assert.equal((await once(child, 'close'))[0], 1);
  assert.deepEqual([`${read('late')}`, read('late.rescued.safetensors')], ['precious', read('whole')]);
});

test('Ctrl-C does not wait for data that is still being read', async () => {
  execFileSync('mkfifo', [at('slow.csv')]);
  const child = spawn(process.execPath, [BIN, 'train', SHORT, '--data', 'slow.csv'], { cwd: folder });
  const writer = spawn('sh', ['-c', 'exec 3> slow.csv; echo open; yes 1,2,3,4,5 >&3'], { cwd: folder });
  await once(writer.stdout, 'data');
  child.kill('SIGINT');
  assert.equal((await once(child, 'close'))[0], 130);
});

test('paths are quoted as each system’s shell needs', () => {
  assert.deepEqual(
    ['C:\\my runs\\a', 'C:\\a'].map((path) => quoted(path, 'win32')),
    ['"C:\\my runs\\a"', 'C:\\a'],
  );
  assert.equal(execFileSync('sh', ['-c', `printf %s ${quoted("it's $a", 'linux')}`]).toString(), "it's $a");
});

function program(code, flags, env) {
  const source = `import { loadModel, train } from '${API}'; import fs from 'node:fs'; ${code}`;
  return JSON.parse(
    execFileSync(process.execPath, [...flags, '--input-type=module', '-e', source], {
      cwd: folder,
      env: { ...process.env, ...env },
    }),
  );
}

test('after a trap the API gives a clear error, and old models and new runs work on a new engine', () => {
  const code = `const model = await loadModel();
    const onProgress = () => fs.writeFileSync('now', '');
    const { kind, message } = await train({ finetune: { epochs: 10000 } }, { onProgress }).catch((error) => error);
    const [{ digit }] = await model.classifyDrawings([[[[0, 0], [0, 9]]]]);
    console.log(JSON.stringify([kind, message, digit, (await train('xor')).result.test_errors]));`;
  assert.deepEqual(program(code, ['--import', TRAP], { TRAP_WHEN: at('now') }), [
    'crash',
    'The engine crashed (unreachable).',
    1,
    0,
  ]);
});

test('memory stays flat over models that are never disposed of', () => {
  const code = `const recipe = { data: { train: 20 }, layers: [{ units: 300 }], finetune: { epochs: 1 }, measure: { times: 1 } };
    const sizes = [];
    for (let round = 0; round < 3; round++) {
      for (let turn = 0; turn < 10; turn++) {
        const file = await (await train(recipe, { threads: 1 })).model.save();
        for (let copy = 0; copy < 20; copy++) await (await loadModel(file)).classifyImages([new Uint8Array(784)]);
      }
      sizes.push(process.memoryUsage.rss());
    }
    console.log(JSON.stringify(sizes));`;
  const [first, , last] = program(code, []);
  // A leak of each model would be 400 MB.
  assert.ok(last - first < 120e6, `${first} to ${last}`);
});

test('a model that has been pushed out of the engine still answers, and one that is disposed of says so', async () => {
  const models = await Promise.all(Array.from({ length: 40 }, () => loadModel()));
  const answers = await Promise.all(
    models.map((model) =>
      model.classifyDrawings([
        [
          [
            [0, 0],
            [0, 9],
          ],
        ],
      ]),
    ),
  );
  assert.deepEqual(new Set(answers.map(([{ digit }]) => digit)), new Set([1]));
  models[0][Symbol.dispose]();
  await assert.rejects(models[0].save(), /disposed of/);
});

test('errors say what kind they are', async () => {
  await assert.rejects(train({ layers: [{ units: 0 }], finetune: {} }), {
    kind: 'recipe',
    field: 'layers[0].units',
  });
  await assert.rejects(loadModel(readFileSync(BIN)), { kind: 'file' });
});
