// Installs `npm pack`'s tarball in another project, and uses it as the manual says. It needs the build and types/.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { chromium, expect } from '@playwright/test';
import { CHROMIUM_ARGS, findChromium } from '../../scripts/browsers.js';
import { fromRoot } from '../../scripts/shell.js';
import { checkServes, checkTrains, codeBlocks, project, WITHOUT_RUST } from './support.js';

const user = project(WITHOUT_RUST);
// npm 12 prints an object, and earlier versions an array.
const [packed] = Object.values(
  JSON.parse(user.run('npm', 'pack', '--json', '--ignore-scripts', fromRoot()).stdout),
);
user.run('npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', `./${packed.filename}`);

/** Each example names its file in its first line. */
const examples = codeBlocks('api.md', 'js', 'html').map((code) => {
  const [name] = code.split('\n')[0].match(/[\w-]+\.(js|html)/);
  user.write(name, code);
  return name;
});
const node = (...args) => user.run(process.execPath, ...args).stdout.trim();
const VITE = fromRoot('node_modules/vite/bin/vite.js');
const LOOPBACK = ['--host', '127.0.0.1', '--port', '0'];

const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
after(() => browser.close());

async function open(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  const failure = new Promise((_, reject) => page.on('pageerror', reject));
  failure.catch(() => {});
  await page.goto(url);
  return { page, unlessItFails: (wait) => Promise.race([wait, failure]) };
}

test('the tarball holds MNIST and the models once, their licences, and no path of this machine', () => {
  const paths = packed.files.map(({ path }) => path);
  const read = (path) => readFileSync(join(user.folder, 'node_modules/sdae-lab', path));
  const sums = paths
    .filter((path) => /\.(gz|safetensors)$/.test(path))
    .map((path) => createHash('sha256').update(read(path)).digest('hex'));
  assert.equal(new Set(sums).size, sums.length);
  // Fashion-MNIST is gzipped already, and the served page needs it.
  const fashion = packed.files.filter(({ path }) => path.includes('/fashion-') && path.endsWith('.gz'));
  const extra = fashion.reduce((sum, { size }) => sum + size, 0);
  assert.ok(fashion.length === 4 && extra < 9e6 && packed.size - extra < 34e6, `${packed.size} bytes`);
  for (const credit of ['LICENSE-MIT', 'LICENSE-APACHE', 'www/data/README.md'])
    assert.ok(paths.includes(credit));
  for (const folder of [fromRoot(), `${homedir()}/.`])
    assert.deepEqual(
      paths.filter((path) => read(path).includes(folder)),
      [],
      folder,
    );
});

test('npx sdae-lab serves the page, and finishes a run that is exported from it', async (t) => {
  const recipe = { data: { train: 1000 }, layers: [{ units: 20 }], finetune: { epochs: 3, rate: 0.5 } };
  const url = await checkServes(t, user);
  const { page } = await open(t, `${url}#/lab?recipe=${encodeURIComponent(JSON.stringify(recipe))}`);
  await page.getByTestId('step').click();
  const exporting = page.getByRole('button', { name: 'Export', exact: true }).click();
  const [download] = await Promise.all([page.waitForEvent('download'), exporting]);
  await download.saveAs(join(user.folder, 'exported'));
  user.write('recipe.json', JSON.stringify(recipe));
  const [resumed, whole] = [['--resume', 'exported'], ['recipe.json']].map((args) =>
    JSON.parse(node('node_modules/.bin/sdae-lab', 'train', ...args, '--json')),
  );
  // The browser may have taken its step on another build.
  assert.equal(resumed.updates, whole.updates);
  assert.ok(Math.abs(resumed.test_errors - whole.test_errors) <= 5);
});

test('npx sdae-lab train quick trains', () => checkTrains(user));

test('the manual’s examples for Node do what it says', () => {
  const outputs = {
    'train.js': /^\d{3} errors in 10000$/,
    'classify.js': /^1 7$/,
    'generate.js': /^4 784 8$/,
    'resume.js': /^resumed, and made \d{3} errors$/,
    'own-data.js': /^top left$/,
  };
  assert.deepEqual(examples, [...Object.keys(outputs), 'index.html', 'page.js']);
  for (const [name, output] of Object.entries(outputs)) assert.match(node(name), output);
});

test('the examples and a TypeScript program pass the type checker, and misuse does not', () => {
  user.write('consumer.ts', readFileSync(new URL('consumer.ts', import.meta.url)));
  const check = (name, options, files) => {
    const compilerOptions = { strict: true, noEmit: true, target: 'es2022', ...options };
    user.write(name, JSON.stringify({ compilerOptions, files }));
    node(fromRoot('node_modules/typescript/bin/tsc'), '-p', name);
  };
  check('page.json', { module: 'preserve', types: [] }, ['consumer.ts']);
  const forNode = { module: 'nodenext', types: ['node'], typeRoots: [fromRoot('node_modules/@types')] };
  const scripts = examples.filter((name) => name.endsWith('.js'));
  check('node.json', { ...forNode, allowJs: true, checkJs: true, skipLibCheck: true }, scripts);
});

/** Runs in the page. Stopping, resuming, files and errors all have to cross to a worker and back. */
async function throughTheWorker() {
  const { api } = globalThis;
  const recipe = { data: { train: 3000 }, layers: [{ units: 256 }], finetune: { epochs: 4 } };
  const stopper = new AbortController();
  const stopped = await api
    .train(recipe, { signal: stopper.signal, onProgress: () => stopper.abort() })
    .catch((error) => error);
  const runs = await Promise.all([
    api.train(recipe, { threads: 1 }),
    api.resume(stopped.checkpoint, { threads: 2 }),
  ]);
  const [whole, resumed] = await Promise.all(runs.map(({ model }) => model.save()));
  const rows = Array.from({ length: 100 }, (_, i) => `${i % 2},${i},0,0,${255 * (i % 2)}`);
  const data = [new File([['label,a,b,c,d', ...rows].join('\n')], 'corner.csv')];
  const own = await api.train({ finetune: { epochs: 50, rate: 0.5 } }, { data });
  return {
    stopped: stopped instanceof api.Stopped,
    same: whole.length > 0 && whole.every((byte, index) => byte === resumed[index]),
    threads: runs[1].result.threads,
    label: (await own.model.classifyImages([[0, 0, 0, 255]]))[0].label,
    refusal: await api.train({ layer: [] }).catch(({ message }) => message.includes('layer')),
  };
}

const ISOLATING = `const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
export default { server: { headers }, preview: { headers } };`;

for (const [name, command, options] of [
  ['vite dev', 'dev', []],
  ['vite build, under a sub-path', 'preview', ['--base', '/their/site/']],
]) {
  for (const isIsolated of [false, true]) {
    test(`the manual’s page works in ${name}${isIsolated ? ', cross-origin isolated' : ''}`, async (t) => {
      user.write('isolating.js', ISOLATING);
      const [example] = codeBlocks('api.md', 'js').filter((code) => code.startsWith('// page.js'));
      user.write('page.js', `${example}\nimport * as api from 'sdae-lab';\nglobalThis.api = api;`);
      if (command === 'preview') node(VITE, 'build', ...options);
      const config = isIsolated ? ['--config', 'isolating.js'] : [];
      const url = await user.serve(t, process.execPath, VITE, command, ...LOOPBACK, ...options, ...config);
      const { page, unlessItFails } = await open(t, url);
      const output = expect(page.locator('output'));
      await unlessItFails(output.toHaveText(/^\d{3} errors; read 1 and 7$/, { timeout: 60_000 }));
      assert.ok(Number(await page.locator('progress').getAttribute('value')) > 0);

      // The page cannot be frozen by an engine that it never loads.
      const loaded = await page.evaluate(() =>
        performance.getEntriesByType('resource').map(({ name }) => name),
      );
      assert.deepEqual(
        loaded.filter((name) => /\.wasm/.test(name)),
        [],
      );
      const threads = isIsolated ? 2 : 1;
      const expected = { stopped: true, same: true, threads, label: '1', refusal: true };
      assert.deepEqual(await page.evaluate(throughTheWorker), expected);
    });
  }
}
