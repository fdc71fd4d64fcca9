// Nothing is lost: reloads, killed tabs, two tabs, model files, and storage that fails.
import { readFileSync } from 'node:fs';
import {
  card,
  ENDLESS,
  expect,
  expectAccessible,
  expectFitsPhone,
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
} from './helpers.js';

const ADAM = {
  data: { train: 2000, validation: 500 },
  layers: [{ units: 64, corruption: { level: 0.2 } }],
  pretrain: { epochs: 4, optimizer: 'adam' },
  finetune: { epochs: 12, optimizer: 'adam', distortion: { rotate: 10 } },
  measure: { times: 2 },
};

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const model = (page) => saved(page, button(page, 'Save model'));
const rows = (page) => card(page, 'Saved runs').locator('li');
const update = async (page) =>
  Number((await page.getByTestId('status').textContent()).match(/update ([\d,]+)/)[1].replace(/,/g, ''));

/** The updates of each stored run, read as another program would. */
const stored = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open('sdae-lab-runs').onsuccess = ({ target: { result } }) => {
          result.transaction('runs').objectStore('runs').getAll().onsuccess = ({ target }) =>
            resolve(target.result.map(({ progress }) => progress.updates));
          result.close();
        };
      }),
  );

async function stepAndStore(page, steps, total = steps) {
  for (let step = 0; step < steps; step++) await press(page, 'step');
  await expect.poll(() => stored(page)).toContain(total);
}

const openFile = (page, buffer, name = 'model.safetensors') =>
  page.getByTestId('open-model').setInputFiles({ name, mimeType: 'application/octet-stream', buffer });

test('a reloaded run reopens paused and ends with the bits of an uninterrupted one', async ({ page }) => {
  await open(page, labHash(ADAM));
  await stepAndStore(page, 3);
  await page.reload();
  await reaches(page, 'paused');
  expect(await update(page)).toBe(3);
  await train(page);
  const resumed = await model(page);

  await press(page, 'reset');
  await reaches(page, 'ready');
  await train(page);
  expect(resumed.equals(await model(page))).toBe(true);
  const error = await testError(page);
  await expect(rows(page)).toHaveText([/done/]);
  await page.reload();
  await reaches(page, 'done');
  expect(await testError(page)).toBe(error);
  await expect(card(page, 'Confusion matrix').locator('table')).toBeVisible();
});

test('a tab that is killed while a lesson trains loses only its last moments', async ({ page, context }) => {
  const doomed = await context.newPage();
  await open(doomed, '#/filters');
  await train(doomed, 'training');
  await expect.poll(async () => (await stored(doomed)).length).toBe(2);
  await doomed.close();
  await open(page, '#/filters', 'paused');
  await expect(page.getByTestId('status')).toContainText('reopened');
});

test('a second tab can reset a run, or fall behind it, without harming the first', async ({
  page,
  context,
}) => {
  await open(page, labHash(ENDLESS));
  await stepAndStore(page, 2);
  const other = await context.newPage();
  await open(other, labHash(ENDLESS), 'paused');
  await stepAndStore(page, 3, 5);
  await press(other, 'step');
  await expect(other.getByTestId('status')).toContainText('update 3');
  await press(other, 'reset');
  await reaches(other, 'ready');
  await stepAndStore(other, 1);
  for (const [tab, expected] of [
    [page, 5],
    [other, 1],
  ]) {
    await tab.reload();
    await reaches(tab, 'paused');
    expect(await update(tab)).toBe(expected);
  }
});

test('a duplicated tab has a name of its own, so its Reset leaves the first tab its run', async ({
  page,
}) => {
  await open(page, labHash(ENDLESS));
  await stepAndStore(page, 1);
  await page.reload();
  await reaches(page, 'paused');
  const [copy] = await Promise.all([
    page.waitForEvent('popup'),
    page.evaluate(() => void window.open(location.href)),
  ]);
  await reaches(copy, 'paused');
  await press(copy, 'reset');
  await reaches(copy, 'ready');
  await copy.reload();
  await reaches(copy, 'ready');
  await page.reload();
  await reaches(page, 'paused');
});

test('a lesson that was reset stays so in a new tab, and the Lab leads back to its runs', async ({
  page,
  context,
}) => {
  for (const act of [(tab) => train(tab), (tab) => press(tab, 'reset')]) {
    const tab = await context.newPage();
    await tab.goto('./#/one-layer?seed=7');
    await expect(tab.getByTestId('status')).toHaveAttribute('data-state', /ready|done/);
    await act(tab);
    await visit(tab, 'lab');
    await expect(rows(tab).filter({ hasText: 'done' })).toHaveCount(3);
    await tab.close();
  }
  await open(page, '#/one-layer?seed=7', 'ready');
  await visit(page, 'lab');
  await button(rows(page).first(), 'Go to lesson').click();
  await expect(page).toHaveURL(/one-layer\?seed=7/);
  await reaches(page, 'done');
});

test('a run that found no room is stored once another is deleted', async ({ page }) => {
  await open(page, labHash(ENDLESS));
  await stepAndStore(page, 1);
  await open(page, labHash(TINY));
  await page.evaluate(() => {
    const { put, delete: remove } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args) {
      if (this.name === 'files') throw new DOMException('Full', 'QuotaExceededError');
      return put.apply(this, args);
    };
    IDBObjectStore.prototype.delete = function (key) {
      IDBObjectStore.prototype.put = put;
      return remove.call(this, key);
    };
  });
  await train(page);
  await expect(page.getByTestId('storage')).toBeVisible();
  await button(rows(page), 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(rows(page)).toHaveText([/done/]);
});

test('Reset is remembered; a lesson then forgets its run, and the Lab lists it', async ({ page }) => {
  for (const [hash, left] of [
    ['#/one-layer', []],
    [labHash(ENDLESS), [1]],
  ]) {
    await open(page, hash);
    await stepAndStore(page, 1);
    await press(page, 'reset');
    await expect.poll(() => stored(page)).toEqual(left);
    await page.reload();
    await reaches(page, 'ready');
  }
  await expect(rows(page)).toHaveCount(1);
});

test('a saved run is opened, exported, deleted, and goes on from its file', async ({ page }) => {
  await open(page, labHash(TINY));
  await stepAndStore(page, 2);
  await press(page, 'reset');
  await reaches(page, 'ready');
  await expectAccessible(page);
  await expectFitsPhone(page);
  await button(rows(page), 'Open').click();
  await reaches(page, 'paused');
  const file = await saved(page, button(rows(page), 'Export'));
  await button(rows(page), 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(rows(page)).toHaveCount(0);

  await open(page, labHash(ENDLESS));
  await openFile(page, file);
  await reaches(page, 'paused');
  expect(await update(page)).toBe(2);
});

test('a saved model opens with its test error and reads the pad; a bad file leaves it in place', async ({
  page,
}) => {
  await open(page, labHash(TINY));
  await train(page);
  const [file, error] = [await model(page), await testError(page)];
  await open(page, labHash(ENDLESS));
  await press(page, 'reset');
  await reaches(page, 'ready');
  await openFile(page, file);
  await reaches(page, 'done');
  expect(await testError(page)).toBe(error);

  const edited = (from, to) => Buffer.from(file.toString('latin1').replace(from, to), 'latin1');
  for (const [bytes, reason] of [
    [file.subarray(0, -9), 'not a whole safetensors file'],
    [Buffer.concat([file.subarray(0, -4), Buffer.alloc(4, 255)]), 'NaN'],
    [edited('"format":"1"', '"format":"7"'), 'format 7'],
    [edited('\\"units\\":32', '\\"units\\":33'), 'has shape'],
  ]) {
    await openFile(page, bytes, '<img onerror=x>');
    await expect(page.getByRole('dialog')).toContainText('Could not open <img onerror=x>');
    await expect(page.getByRole('dialog')).toContainText(reason);
    await page.keyboard.press('Escape');
  }
  expect(file.equals(await model(page))).toBe(true);
  await visit(page, 'draw');
  await expect(page.getByText('Lab: This run')).toBeVisible();
});

test('a classifier that was saved without its autoencoders opens too', async ({ page }) => {
  await open(page, labHash(TINY));
  await openFile(page, readFileSync('www/models/reader.safetensors'));
  await reaches(page, 'done');
  expect(await testError(page)).toBeLessThan(1.5);
  await expect(page.getByTestId('failure')).toHaveCount(0);
});

for (const [what, words, deny] of [
  [
    'denied',
    'does not let the page store',
    () => {
      for (const name of ['indexedDB', 'sessionStorage', 'localStorage']) {
        Object.defineProperty(self, name, {
          get() {
            throw new DOMException('Denied', 'SecurityError');
          },
        });
      }
    },
  ],
  [
    'full',
    'storage is full',
    () => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException('Full', 'QuotaExceededError');
      };
    },
  ],
]) {
  test(`with storage ${what}, training works and the page says once what it cannot keep`, async ({
    page,
  }) => {
    await page.addInitScript(deny);
    await open(page, labHash(TINY));
    await train(page);
    await expect(page.getByTestId('storage')).toContainText(words);
    await button(page, 'Dismiss').click();
    await press(page, 'reset');
    await train(page);
    await model(page);
    await expect(page.getByTestId('storage')).toHaveCount(0);
  });
}

test('a run stored in format 1 reopens', async ({ page }) => {
  const record = JSON.parse(readFileSync('tests/fixtures/saved-run-1.json', 'utf8'));
  const file = [...readFileSync('tests/fixtures/saved-run-1.safetensors')];
  await open(page, '#/field');
  await page.evaluate(
    ([run, bytes]) =>
      new Promise((resolve) => {
        indexedDB.open('sdae-lab-runs', 1).onsuccess = ({ target: { result } }) => {
          const transaction = result.transaction(['runs', 'files'], 'readwrite');
          transaction.objectStore('runs').put(run);
          transaction.objectStore('files').put(new Blob([new Uint8Array(bytes)]), run.id);
          transaction.oncomplete = resolve;
        };
      }),
    [record, file],
  );
  await open(page, labHash(record.recipe), 'paused');
  expect(await update(page)).toBe(2);
  await expect(rows(page)).toHaveText([/Lab: 4 units, seed 1/]);
  await train(page);
});

test('a Reset holds though the reload comes before the database has it', async ({ page }) => {
  await open(page, labHash(ENDLESS));
  await stepAndStore(page, 1);
  await page.evaluate(() => {
    IDBDatabase.prototype.transaction = () => {
      throw new DOMException('too late', 'AbortError');
    };
  });
  await press(page, 'reset');
  await reaches(page, 'ready');
  await page.reload();
  await reaches(page, 'ready');
});
