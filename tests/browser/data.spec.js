// A visitor's own data, from the files to the lessons and back after a reload.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import {
  card,
  concluded,
  expect,
  expectAccessible,
  expectFitsPhone,
  labHash,
  open,
  press,
  reaches,
  saved,
  test,
  testError,
  tilesOf,
  train,
  visit,
} from './helpers.js';

const NAMES = ['<img src=x onerror=alert(1)>', '=1+1', 'T-shirt'];
const SIDE = 12;

/** Each class has a bright pixel of its own among faint speckles, and the corners are blank. */
function rows(count, classes) {
  return Array.from({ length: count }, (_, row) => {
    const label = row % classes;
    const speckle = (at) =>
      at % (SIDE ** 2 - 1) ? (Math.imul(row * 31 + at, row + at * 7919) >>> 3) % 40 : 0;
    return {
      label,
      pixels: Array.from({ length: SIDE ** 2 }, (_, at) => (at === label + 1 ? 255 : speckle(at))),
    };
  });
}

const file = (name, content) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(content),
});
const csv = (name, all, line) => file(name, all.map(line).join('\n'));
const shapes = (count = 300) =>
  csv('<b>shapes.csv', rows(count, 3), ({ label, pixels }) => `${NAMES[label]},${pixels}`);

function idx(name, sizes, values) {
  const header = Buffer.alloc(4 + 4 * sizes.length);
  for (const [at, word] of [0x800 + sizes.length, ...sizes].entries()) header.writeUInt32BE(word, 4 * at);
  return file(name, gzipSync(Buffer.concat([header, Buffer.from(values)])));
}
const idxImages = (all) =>
  idx(
    'b',
    [all.length, SIDE, SIDE],
    all.flatMap(({ pixels }) => pixels),
  );

const give = (page, ...files) => page.getByTestId('data-files').setInputFiles(files);
const bar = (page) => page.getByTestId('data-in-use');

/** Gives the fingerprint. */
async function use(page, ...files) {
  await open(page, '#/data');
  await give(page, ...files);
  await press(page, 'use-data');
  await expect(page).toHaveURL(/data=/);
  return page.getByTestId('fingerprint').textContent();
}

test('dropped files are previewed and explained, can be transposed, and go nowhere', async ({ page }) => {
  const sent = [];
  page.on(
    'request',
    (request) => (request.method() !== 'GET' || request.url().includes('idx')) && sent.push(request.url()),
  );
  await open(page, '#/data');
  const { name, buffer } = shapes();
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, `${buffer}`],
  );
  await page.locator('h1').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByTestId('data-notes')).toContainText('labels in column 1');
  await expect(card(page, name).locator('.captions span').first()).toHaveText(NAMES[0]);
  const first = async () => (await tilesOf(card(page, name).locator('tile-grid').first(), SIDE))[0];
  expect(await first()).toEqual(rows(1, 3)[0].pixels);
  await page.getByLabel('Transpose').check();
  await expect.poll(async () => (await first()).indexOf(255)).toBe(SIDE);
  await expect(page.locator('main img')).toHaveCount(0);
  await expectAccessible(page);
  await expectFitsPhone(page);
  expect(sent).toEqual([]);
});

test('a bad file names its row, and a doubt becomes a question', async ({ page }) => {
  await open(page, '#/data');
  await give(
    page,
    csv('a.csv', rows(30, 3), ({ label, pixels }, row) => `${label},${pixels.slice(row === 6 ? 1 : 0)}`),
  );
  await reaches(page, 'failed');
  await expect(page.getByRole('alert')).toContainText('a.csv: line 7 has 144 cells');
  await give(
    page,
    csv('b.csv', rows(60, 3), ({ label, pixels }, row) => `${row % 2},${pixels.slice(1)},${label}`),
  );
  await expect(page.getByTestId('question')).toContainText('column 1 or column 145');
  await page.getByRole('radio', { name: 'last' }).check();
  await expect(page.getByTestId('data-notes')).toContainText('The classes are 0, 1, 2.');
});

test('odd text in an override is refused by name', async ({ page }) => {
  await open(page, '#/data');
  await give(page, shapes());
  await page.getByText('Read it another way').click();
  const white = page.getByLabel('Value of white');
  for (const text of ['much', '0']) {
    await white.fill(text);
    await white.blur();
    await expect(page.getByRole('alert')).toContainText(
      new RegExp(`white must be a number above 0, not "?${text}`),
    );
  }
});

/** Dark ink on white, as release 0.1.0 read it with Transpose on. */
const old = (name) => readFileSync(new URL(`../fixtures/own-data-1/${name}`, import.meta.url));
const oldFiles = () => ['train.csv', 'test.csv'].map((name) => file(name, old(name)));

test('dark ink is turned light unless it is kept, and a saved model says so', async ({ page }) => {
  await open(page, '#/data');
  await give(page, ...oldFiles());
  const corner = async () => (await tilesOf(card(page, 'train.csv').locator('tile-grid').first(), 6))[0][0];
  await expect(page.getByTestId('data-notes')).toContainText('dark ink on white');
  expect(await corner()).toBe(0);
  await page.getByRole('radio', { name: 'Keep' }).check();
  await expect.poll(corner).toBe(255);
  await page.getByRole('group', { name: 'Ink' }).getByLabel('Automatic').check();
  await expect.poll(corner).toBe(0);
  await press(page, 'use-data');
  const fingerprint = await page.getByTestId('fingerprint').textContent();
  await open(page, `${labHash({ head: {} })}&data=${fingerprint}`);
  await train(page);
  expect(`${await saved(page, page.getByRole('button', { name: 'Save model' }))}`).toContain(
    'dark-255-0-255',
  );
});

test('a link of the first release gets its data from the same files', async ({ page }) => {
  const { fingerprint } = JSON.parse(old('stored.json')).summary;
  await open(page, `#/data?data=${fingerprint}`);
  await give(page, ...oldFiles());
  await expect(page.getByTestId('mismatch')).toBeVisible();
  await page.getByLabel('Transpose').check();
  await expect(page.getByTestId('fingerprint')).toHaveText(fingerprint);
  await expect(page.getByTestId('data-notes')).toContainText('as release 0.1.0 read them');
});

test('every lesson runs on it, in its words, or says why not', async ({ page }) => {
  await use(page, shapes(90));
  for (const view of [
    'one-layer',
    'backprop',
    'bottleneck',
    'sparsity',
    'filters',
    'depth',
    'pretraining',
    'gaps',
    'anomaly',
    'vae',
    'diffusion',
    'stack',
  ]) {
    await visit(page, view);
    await expect(bar(page)).toContainText('Your data: <b>shapes.csv. 72 training images of 12 × 12');
    await train(page);
    await concluded(page);
    await expect(page.locator('.stage')).not.toContainText(
      /digits?\b(?! when)|(?<![\d,.])784(?![\d,])|10,000(?!:)|NaN|undefined/,
      { useInnerText: true },
    );
  }
  const matrix = await saved(page, card(page, 'Confusion matrix').getByRole('button', { name: 'CSV' }));
  expect(`${matrix}`).toContain(`"True class","${NAMES[0]}","'=1+1","T-shirt"`);
  await expectAccessible(page);
  await expectFitsPhone(page);
  for (const view of ['field', 'table', 'draw']) {
    await visit(page, view);
    await expect(bar(page)).toContainText('Not on your data');
  }
  await expect(card(page, 'Readers').getByRole('radio')).toHaveCount(1);
  await visit(page, 'lab');
  await bar(page).getByRole('button', { name: 'Back to MNIST' }).click();
  await expect(bar(page)).toHaveCount(0);
  await visit(page, 'filters');
  await expect(bar(page)).toHaveCount(0);
});

test('without labels, the autoencoders run and the classifiers say so', async ({ page }) => {
  await use(page, idxImages(rows(60, 3)));
  await visit(page, 'depth');
  await expect(bar(page)).toContainText('needs labels');
  await visit(page, 'lab');
  await train(page);
  await expect(bar(page)).toContainText('Only the pre-training runs');
  expect(await testError(page)).toBeGreaterThan(0);
});

test('a run on 100 classes reopens after a reload, and its link and file explain other data', async ({
  page,
}) => {
  const all = rows(1000, 100);
  const files = [
    idxImages(all),
    idx(
      'a',
      [all.length],
      all.map(({ label }) => label + 1),
    ),
  ];
  const fingerprint = await use(page, ...files);
  const link = `${labHash({ head: { optimizer: 'adam', rate: 0.05 } })}&data=${fingerprint}`;
  await open(page, link);
  await train(page);
  expect(await testError(page)).toBeLessThan(5);
  await expect(card(page, 'Confusion matrix').locator('data-plot')).toBeVisible();
  await expect(card(page, 'Results')).toContainText(/done\s.*Export/s);
  const model = await saved(page, page.getByRole('button', { name: 'Save model' }));
  await page.reload();
  await reaches(page, 'done');
  await expect(page.getByTestId('status')).toContainText('reopened');

  await visit(page, 'data');
  await page.getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByRole('radio')).toHaveCount(2);
  await page.goto('about:blank');
  await open(page, '#/lab');
  await page.getByTestId('open-model').setInputFiles(file('model.safetensors', model));
  await reaches(page, 'failed');
  await expect(page.getByTestId('failure')).toContainText(
    'not in this browser: 800 training images of 12 × 12, in 100 classes',
  );
  await bar(page).getByRole('link', { name: 'Load its files' }).click();
  await give(page, shapes());
  await expect(page.getByTestId('mismatch')).toContainText('this has 240 training images');
  await give(page, ...files);
  await expect(page.getByTestId('fingerprint')).toHaveText(fingerprint);
  await press(page, 'use-data');
  await visit(page, 'lab');
  await reaches(page, 'done');
  await expect(page.getByTestId('status')).toContainText('opened from a file');
  expect(await testError(page)).toBeLessThan(5);
});

test('with storage denied it says so once, and trains', async ({ page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException('denied', 'SecurityError');
    };
  });
  await use(page, shapes());
  await expect(page.getByTestId('storage')).toContainText('does not let the page store');
  await visit(page, 'backprop');
  await train(page);
  await expect(page.getByText('store your data')).toHaveCount(0);
});
