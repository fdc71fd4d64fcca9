// Nothing is lost: reloads, killed tabs, two tabs, model files, and storage that fails.
import { readFileSync } from 'node:fs';
import {
  card,
  ENDLESS,
  editor,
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
import { button, lessonRows, model, openFile, rows, stepAndStore, stored, update } from './stored.js';

const ADAM = {
  data: { train: 2000, validation: 500 },
  layers: [{ units: 64, corruption: { level: 0.2 } }],
  pretrain: { epochs: 4, optimizer: 'adam' },
  finetune: { epochs: 12, optimizer: 'adam', distortion: { rotate: 10 } },
  measure: { times: 2 },
};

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

test('a Reset in a duplicated tab leaves the first tab its run', async ({ page }) => {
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
    await expect((await lessonRows(tab)).filter({ hasText: 'done' })).toHaveCount(3);
    await tab.close();
  }
  await open(page, '#/one-layer?seed=7', 'ready');
  await visit(page, 'lab');
  await button((await lessonRows(page)).first(), 'Go to lesson').click();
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
  await expect(rows(page).first()).toContainText('not stored');
  await button(rows(page).last(), 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(rows(page)).toHaveText([/done(?!, not stored)/]);
});

test('Reset is remembered, and the Lab still lists the run', async ({ page }) => {
  for (const hash of ['#/backprop', labHash(ENDLESS)]) {
    await open(page, hash);
    await stepAndStore(page, 1);
    await press(page, 'reset');
    await page.reload();
    await reaches(page, 'ready');
  }
  await expect(rows(page)).toHaveCount(1);
  await expect(await lessonRows(page)).toHaveCount(1);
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

test('a Pause loses nothing, though the reload comes before its checkpoint is stored', async ({ page }) => {
  await open(page, labHash(ENDLESS));
  await train(page, 'training');
  await expect.poll(() => stored(page)).toHaveLength(1);
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => new Promise(() => {});
  });
  await press(page, 'pause');
  await reaches(page, 'paused');
  const reached = await update(page);
  expect((await stored(page))[0]).toBeLessThan(reached);
  await page.reload();
  await reaches(page, 'paused');
  await expect.poll(() => update(page)).toBe(reached);
});

test('opening another saved run stores the one that was training, and its link leads back to it', async ({
  page,
}) => {
  await open(page, labHash(TINY));
  await train(page);
  await open(page, labHash(ENDLESS));
  await train(page, 'training');
  await expect(page.getByTestId('status')).toContainText('epoch');
  await button(rows(page).filter({ hasText: 'done' }), 'Open').click();
  await reaches(page, 'done');
  await open(page, labHash(JSON.stringify(ENDLESS, null, 1)), 'paused');
});

test('a run is found again after a control has moved, with or without a reload', async ({ page }) => {
  await open(page, '#/backprop');
  await train(page);
  await page.getByRole('slider').press('ArrowRight');
  await expect(page).toHaveURL(/rate=0.3/);
  await page.reload();
  await expect(page.getByText('The last run, with other settings')).toBeVisible();
  await train(page);
  await page.getByRole('slider').press('ArrowLeft');
  await reaches(page, 'done');
  await expect(page.getByTestId('conclusion')).toContainText('At rate 0.1 ');
});

test('a stack that was trained before a reload reads the pad', async ({ page }) => {
  await open(page, '#/stack?preset=quick&size=0.1');
  await train(page);
  await page.getByRole('link', { name: 'Let this network read' }).click();
  await expect.poll(async () => (await stored(page)).length).toBe(2);
  await expect(page).toHaveURL(/draw/);
  await page.reload();
  await reaches(page, 'ready');
  await page.getByRole('button', { name: 'Pick a test digit' }).click();
  await expect(page.locator('.answer')).toContainText('Stacking: quick');
  await expect(page.getByTestId('prediction')).toHaveText(/\d/);
});

test('the lessons’ runs that were used longest ago make room, and the Lab’s never do', async ({ page }) => {
  await open(page, labHash(ENDLESS));
  await stepAndStore(page, 1);
  await page.evaluate(async () => {
    const base = await new Promise((resolve) => {
      indexedDB.open('sdae-lab-runs').onsuccess = ({ target }) => resolve(target.result);
    });
    const runs = base.transaction('runs', 'readwrite').objectStore('runs');
    runs.getAll().onsuccess = ({ target: { result } }) => {
      for (const [updates, route, usedAt] of [
        [101, 'lab', 1],
        [102, 'depth', 2],
        [103, 'depth', 3],
      ])
        runs.put({
          ...result[0],
          id: `${updates}`,
          key: `${updates}`,
          route,
          usedAt,
          bytes: 300e6,
          progress: { ...result[0].progress, updates },
        });
    };
  });
  await stepAndStore(page, 1, 2);
  expect((await stored(page)).sort()).toEqual([101, 103, 2]);
});

test('a database that the browser has closed is opened again', async ({ page }) => {
  await page.addInitScript(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (stores, mode) {
      if (mode) self.base = this;
      return transaction.call(this, stores, mode);
    };
  });
  await open(page, labHash(ENDLESS));
  await stepAndStore(page, 1);
  await page.evaluate(() => self.base.close());
  await stepAndStore(page, 1, 2);
  await expect(page.getByTestId('storage')).toHaveCount(0);
});

test('small slips in the Lab lose neither the run nor what was typed', async ({ page }) => {
  await open(page, labHash(TINY));
  const json = await editor(page);
  const recipe = async () => JSON.parse(await json.inputValue());
  await train(page);
  for (const key of ['Space', 'Backspace']) await json.press(key);
  await reaches(page, 'done');
  await page.locator('summary', { hasText: 'Fine-tune' }).click();
  await page.locator('[name="finetune.rate"]').press('PageDown');
  await page.locator('details[open]').getByRole('button', { name: 'Leave this stage out' }).click();
  await page.locator('details[open]').getByRole('button', { name: 'Add this stage' }).click();
  await reaches(page, 'done');
  await page.locator('[name=preset]').press('ArrowDown');
  await expect.poll(recipe).not.toEqual(TINY);
  await page.goBack();
  await reaches(page, 'done');
  expect(await recipe()).toEqual(TINY);
});

test('finished runs are shared with settings that add one more, and come back when it is taken away', async ({
  page,
}) => {
  await open(page, '#/filters?size=0.05');
  await train(page);
  await page.getByRole('checkbox', { name: '30%' }).check();
  await stepAndStore(page, 1);
  await page.getByRole('checkbox', { name: '30%' }).uncheck();
  await reaches(page, 'done');
});
