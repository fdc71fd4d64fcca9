// Traps, hangs and stalled downloads end in recovery, or in a message with Retry.
import { readFileSync } from 'node:fs';
import { plantTrap } from '../support/faults.js';
import {
  card,
  ENDLESS,
  expect,
  inWorker,
  labHash,
  open,
  press,
  reaches,
  saved,
  TINY,
  test,
  testError,
  train,
  visit,
  withCores,
} from './helpers.js';
import { openFile, rows, stepAndStore, stored, update } from './stored.js';

const engines = (page) => page.workers().filter((worker) => worker.url().includes('/worker-'));
const retry = (page) => page.getByRole('button', { name: 'Retry' }).click();

test('after a trap a run goes on from its checkpoint without threads, and others are unharmed', async ({
  page,
}) => {
  await withCores(page, 2);
  await open(page, '#/backprop');
  await train(page);
  const error = await testError(page);
  await open(page, labHash({ ...ENDLESS, layers: [{ units: 400 }] }));
  await train(page, 'training');
  await expect.poll(async () => (await stored(page)).length).toBe(2);
  const [checkpoint, [doomed]] = [Math.min(...(await stored(page))), engines(page)];
  await doomed.evaluate(plantTrap);
  await expect(page.getByTestId('status')).toContainText('recovered from a crash');
  await reaches(page, 'training');
  await press(page, 'pause');
  await reaches(page, 'paused');
  expect(await update(page)).toBeGreaterThanOrEqual(checkpoint);
  await expect(page.getByTestId('speed')).toContainText('1 thread');
  await expect.poll(() => engines(page).includes(doomed)).toBe(false);
  await visit(page, 'backprop');
  await reaches(page, 'done');
  expect(await testError(page)).toBe(error);
});

/** Makes the calls of one of the engine's exports throw. */
const breaking = (name, error) => `{
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const { exports } = await instantiate(...args);
    const broken = { ...exports, ${name}() { throw ${error} } };
    return Object.create(WebAssembly.Instance.prototype, { exports: { value: broken } });
  };
}`;

for (const [name, error] of [
  ['outline', 'new WebAssembly.RuntimeError("unreachable")'],
  ['dataset_add', 'new WebAssembly.RuntimeError("unreachable")'],
  ['run_advance', 'new TypeError("odd")'],
]) {
  test(`if ${name} fails every time, the page says so, and Retry works once it does not`, async ({
    page,
  }) => {
    await inWorker(page, breaking(name, error));
    await page.goto(`./${labHash(TINY)}`);
    if (name === 'run_advance') await press(page, 'train');
    await reaches(page, 'failed');
    await expect(page.getByTestId('failure')).toContainText('The engine crashed');
    await page.context().unrouteAll({ behavior: 'wait' });
    for (const worker of engines(page))
      await worker.evaluate(() => setTimeout(() => reportError(new Error('gone'))));
    await expect.poll(() => engines(page)).toEqual([]);
    await retry(page);
    if (name !== 'run_advance') await press(page, 'train');
    await reaches(page, 'done');
  });
}

test('a worker that falls silent is replaced', async ({ page }) => {
  await page.clock.install();
  // A leap of the clock would also condemn any worker that is just starting.
  await withCores(page, 1);
  await open(page, labHash(ENDLESS));
  await train(page, 'training');
  await expect(page.getByTestId('status')).toContainText('epoch');
  await engines(page)[0].evaluate(() => close());
  await expect(async () => {
    await page.clock.runFor(10_000);
    await expect(page.getByTestId('status')).toContainText('recovered', { timeout: 200 });
  }).toPass({ intervals: [0] });
  await reaches(page, 'training');
});

test('a download that hangs ends in a message, and Retry goes on from there', async ({ page }) => {
  await page.clock.install();
  await page.route('**/test-images*', () => {});
  await open(page, labHash(TINY));
  await press(page, 'train');
  await expect(page.getByTestId('status')).toContainText(/ of [\d.]+ MB/);
  await page.clock.runFor(21_000);
  await expect(page.getByTestId('failure')).toContainText(/test-images.*nothing came for 20 s/);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await retry(page);
  await reaches(page, 'done');
});

test('a picture that is refused leaves the run as it was', async ({ page }) => {
  await open(page, labHash(TINY));
  await openFile(page, readFileSync('www/models/reader.safetensors'));
  await reaches(page, 'done');
  await open(page, '#/draw?model=lab');
  await page.getByRole('button', { name: 'Pick a test digit' }).click();
  await expect(card(page, 'What the network sees')).toContainText('no stack was saved');
  await expect(page.locator('.answer')).toContainText('Lab: This run');
  await visit(page, 'lab');
  await reaches(page, 'done');
});

test('a checkpoint goes from the relaxed build to the simd build and back', async ({ page, browser }) => {
  const recipe = { ...TINY, finetune: { ...TINY.finetune, optimizer: 'adam', rate: 0.01 } };
  const safari = await browser.newPage({ serviceWorkers: 'block' });
  await inWorker(safari, 'WebAssembly.validate = () => false');
  const exported = (tab) => saved(tab, rows(tab).first().getByRole('button', { name: 'Export' }));
  await open(page, labHash(recipe));
  await stepAndStore(page, 3);
  const begun = await exported(page);
  await train(page);
  const error = await testError(page);
  await open(safari, labHash(ENDLESS));
  await openFile(safari, begun);
  await reaches(safari, 'paused');
  await stepAndStore(safari, 2, 5);
  await expect(safari.getByTestId('speed')).toContainText('simd-threads build');
  await openFile(page, await exported(safari));
  await expect.poll(() => update(page).catch(() => 0)).toBe(5);
  await train(page);
  await expect(page.getByTestId('speed')).toContainText('relaxed-threads build');
  expect(Math.abs((await testError(page)) - error)).toBeLessThan(0.3);
});
