// Ways in which training in a browser goes wrong.
import {
  card,
  ENDLESS,
  editor,
  expect,
  labHash,
  open,
  press,
  reaches,
  TINY,
  test,
  testError,
  tilesOf,
  train,
  VIEWS,
  visit,
} from './helpers.js';

const edit = async (page, recipe) => (await editor(page)).fill(JSON.stringify(recipe));
const statusText = (page) => page.getByTestId('status').textContent();
const filterPicture = (page) =>
  page
    .getByTestId('filters')
    .first()
    .locator('canvas')
    .evaluate((canvas) => canvas.toDataURL());

/** Lets a test see each worker's wasm memory. */
const exposeMemory = (page) =>
  page.route('**/worker-*.js', async (route) => {
    const response = await route.fetch();
    const hook = `{ const real = WebAssembly.instantiate;
      WebAssembly.instantiate = async (...args) => { const made = await real(...args); self.memory = made.exports.memory; return made; }; }`;
    await route.fulfill({ response, body: hook + (await response.text()) });
  });

/** Without their helper threads, which start when they are needed, share their memory and answer nothing. */
const engines = (page) => page.workers().filter((worker) => worker.url().includes('/worker-'));

async function memory(page) {
  const sizes = await Promise.all(
    engines(page).map((worker) => worker.evaluate(() => self.memory?.buffer.byteLength ?? 0)),
  );
  return sizes.reduce((a, b) => a + b);
}

test('pausing, stepping and resuming change no bit of the result', async ({ page }) => {
  await open(page, labHash({ ...TINY, finetune: { epochs: 150 } }));
  await train(page);
  const error = await testError(page);
  await page.waitForTimeout(300);
  const picture = await filterPicture(page);

  await press(page, 'reset');
  await reaches(page, 'ready');
  await expect.poll(() => filterPicture(page)).not.toBe(picture);
  for (const _ of [1, 2, 3]) await press(page, 'step');
  await expect(page.getByTestId('status')).toContainText('update 3');
  await page.evaluate(() => {
    document.querySelector('[data-testid=train]').click();
    setTimeout(() => document.querySelector('[data-testid=pause]').click(), 30);
  });
  await reaches(page, 'paused');
  await train(page);
  expect(await testError(page)).toBe(error);
  await expect.poll(() => filterPicture(page)).toBe(picture);
});

test('a paused run stays where it is, even the largest', async ({ page }) => {
  await open(
    page,
    labHash({
      ...ENDLESS,
      layers: [{ units: 4000 }, { units: 5000 }],
      finetune: { epochs: 1000, batch: 1000 },
    }),
  );
  await train(page, 'training');
  await press(page, 'pause');
  await expect(page.getByTestId('status')).toHaveAttribute('data-state', /paused|ready/);
  const stopped = await statusText(page);
  await page.waitForTimeout(600);
  expect(await statusText(page)).toBe(stopped);
});

test('Train is not lost while the engine loads, and Reset forgets all that came before', async ({ page }) => {
  const gate = {};
  const opened = new Promise((resolve) => Object.assign(gate, { resolve }));
  await page.route('**/*.wasm.gz', (route) => opened.then(() => route.continue()));
  await open(page, labHash(TINY), 'loading');
  await press(page, 'train');
  gate.resolve();
  await reaches(page, 'done');
  const error = await testError(page);

  const quickly = (names) =>
    page.evaluate(async (names) => {
      for (const name of names) await document.querySelector(`[data-testid=${name}]`).click();
    }, names);
  await quickly(['train', 'reset', 'train', 'reset']);
  await reaches(page, 'ready');
  await page.waitForTimeout(500);
  await expect(page.getByTestId('test-error')).toHaveText('–');
  await quickly(['train', 'reset', 'train']);
  await reaches(page, 'done');
  expect(await testError(page)).toBe(error);
});

test('a run that diverges stops, says why and shows no NaN', async ({ page }) => {
  await open(
    page,
    labHash({
      ...TINY,
      layers: [{ units: 32, activation: 'linear', decoder: 'linear' }],
      pretrain: { rate: 100 },
    }),
  );
  await train(page, 'failed');
  await expect(page.getByTestId('failure')).toContainText(/diverged.*kept.*pretrain\.rate/);
  await expect(page.locator('main')).not.toContainText(/NaN|Infinity/);
  const [tile] = await tilesOf(page.getByTestId('filters'));
  expect(new Set(tile).size).toBeGreaterThan(100);
});

test('constant units are counted and drawn flat', async ({ page }) => {
  await open(page, labHash({ ...TINY, init: { scale: 0 } }));
  await expect(card(page, 'What each layer')).toContainText('32 constant');
  const [tile] = await tilesOf(page.getByTestId('filters'));
  expect([...new Set(tile)]).toEqual([128]);
});

test('a bad recipe is refused by the name of its field, and the next one runs', async ({ page }) => {
  await open(page, labHash('{"layers": '), 'failed');
  await expect(page.getByTestId('failure')).toContainText('not valid JSON');
  for (const [change, message] of [
    [{ layers: [{ units: 1e6 }] }, 'layers[0].units'],
    [{ layers: [{ units: 0 }] }, 'layers[0].units'],
    [{ finetune: { batch: 1001 } }, 'finetune.batch'],
    [{ layers: [{ units: 9, corruption: { level: 1.5 } }] }, 'layers[0].corruption.level'],
    [{ finetune: { epoch: 3 } }, 'unknown field `epoch`'],
    [
      {
        layers: [
          { units: 9, activation: 'relu' },
          { units: 9, loss: 'cross-entropy' },
        ],
      },
      'layers[1].loss: cross-entropy needs targets',
    ],
    [{ '<img src=x onerror=alert(1)>': 1 }, '<img src=x onerror=alert(1)>'],
    [{ layers: [null] }, 'layers[0]'],
  ]) {
    await edit(page, { ...TINY, ...change });
    await expect(page.getByTestId('failure')).toContainText(message);
  }
  await edit(page, TINY);
  await train(page);
  expect(await testError(page)).toBeLessThan(40);
});

test('the corrupted row is the clean one with a share of its pixels masked', async ({ page }) => {
  await open(page, '#/filters');
  const rows = page.getByTestId('figure').locator('.strips tile-grid');
  await expect.poll(async () => (await tilesOf(rows.first()))[0].includes(255)).toBe(true);
  const [clean, masked] = await Promise.all([0, 1].map(async (row) => (await tilesOf(rows.nth(row))).flat()));
  expect(masked.every((value, index) => value === 0 || value === clean[index])).toBe(true);
  const ink = (pixels) => pixels.filter(Boolean).length;
  expect(ink(masked) / ink(clean)).toBeCloseTo(0.8, 1);
});

test('runs side by side start from the same weights, in different workers', async ({ page }) => {
  await page.route('**/*.json-*.gz', (route) => route.abort());
  await open(page, '#/filters?seed=2');
  const grids = page.getByTestId('filters');
  await expect.poll(async () => new Set((await tilesOf(grids.nth(1)))[0]).size).toBeGreaterThan(100);
  expect(await tilesOf(grids.nth(0))).toEqual(await tilesOf(grids.nth(1)));
  expect(page.workers()).toHaveLength(Math.min(2, await page.evaluate(() => navigator.hardwareConcurrency)));
});

test('the network can grow while its filters are being drawn', async ({ page }) => {
  await open(page, labHash(ENDLESS));
  for (const units of [100, 2000, 9000]) {
    await edit(page, { ...ENDLESS, layers: [{ units }] });
    await train(page, 'training');
    await expect(card(page, 'What each layer')).toContainText(`of ${units.toLocaleString('en')} units`);
  }
  await expect(page.getByTestId('failure')).toHaveCount(0);
});

test('memory and workers stay flat over fifty runs and ten visits to every view', async ({ page }) => {
  await exposeMemory(page);
  await open(
    page,
    labHash({
      ...TINY,
      layers: [{ units: 400 }],
      data: { train: 100 },
      pretrain: undefined,
      finetune: { epochs: 1 },
      measure: undefined,
    }),
  );
  async function round() {
    for (const view of VIEWS) await visit(page, view);
    for (let run = 0; run < 5; run++) {
      await press(page, 'reset');
      await train(page);
    }
  }
  for (let count = 0; count < 2; count++) await round();
  const [bytes, workers] = [await memory(page), engines(page).length];
  for (let count = 0; count < 8; count++) await round();
  expect(engines(page)).toHaveLength(workers);
  expect(page.workers().length).toBeLessThanOrEqual(
    workers * (await page.evaluate(() => navigator.hardwareConcurrency)),
  );
  // One leaked model a run would be 50 MB.
  expect(await memory(page)).toBeLessThan(bytes + 15e6);
});

for (const [fault, answer] of [
  ['missing', () => ({ status: 404 })],
  ['an HTML page', () => ({ contentType: 'text/html', body: '<!doctype html><title>Home</title>' })],
  ['cut short', async (route) => ({ body: (await (await route.fetch()).body()).subarray(0, 5000) })],
]) {
  test(`data that is ${fault} is named, and Retry goes on from there`, async ({ page }) => {
    await page.route('**/test-images*', async (route) => route.fulfill(await answer(route)));
    await open(page, labHash(TINY));
    await train(page, 'failed');
    await expect(page.getByTestId('failure')).toContainText('test-images.idx.gz');
    await page.unrouteAll({ behavior: 'wait' });
    for (const view of ['data', 'lab']) await visit(page, view);
    await page.getByRole('button', { name: 'Retry' }).click();
    await reaches(page, 'done');
  });
}
