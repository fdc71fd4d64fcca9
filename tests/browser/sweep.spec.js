import {
  card,
  csvOf,
  ENDLESS,
  expect,
  expectAccessible,
  expectFitsPhone,
  labHash,
  open,
  press,
  reaches,
  sweep,
  TINY,
  test,
  testError,
  train,
  withCores,
} from './helpers.js';
import { button, model, rows, stored } from './stored.js';

const CLASSIFIER = { ...TINY, data: { train: 1000, validation: 1000 } };
const AUTOENCODER = { ...CLASSIFIER, finetune: undefined };
const verdict = (page) => page.getByTestId('sweep-verdict');
const sweeps = (page) => page.getByTestId('sweep');

test('a sweep is judged on validation error, and only its winner shows a test error', async ({ page }) => {
  await open(page, `${labHash(TINY)}&sweep=finetune.rate&values=0.00001, 0.5`);
  await train(page);
  const [slow, good] = await csvOf(page, 'against Fine-tune rate');
  expect(good['Validation error (%)']).toBeLessThan(slow['Validation error (%)']);
  await expect(verdict(page)).toContainText(
    `Best on validation: Fine-tune rate = 0.5, with ${good['Validation error (%)'].toFixed(2)}%. Always guessing`,
  );
  await expect(page.locator('main')).not.toContainText('Test error (');
  await expectAccessible(page);
  await expectFitsPhone(page);
  await button(page, 'Open the winner').click();
  await reaches(page, 'done');
  expect(await testError(page)).toBeLessThan(30);
  await expect(page.locator('[name="finetune.rate"]')).toHaveValue('0.5');
});

test('a sweep names no winner among values that change nothing, or runs that all diverge', async ({
  page,
}) => {
  await open(page, labHash({ ...CLASSIFIER, pretrain: undefined }));
  await sweep(page, { first: ['Layer 1 corruption.level', '0.1 0.5'] });
  await train(page);
  await expect(verdict(page)).toContainText('Layer 1 corruption.level has no effect in this recipe');
  await open(
    page,
    labHash({ ...AUTOENCODER, layers: [{ units: 9, activation: 'linear', decoder: 'linear' }] }),
  );
  await sweep(page, { first: ['Pre-train rate', '100 1000'] });
  await train(page, 'failed');
  await expect(verdict(page)).toContainText('Every run diverged');
});

test('noise is judged on damaged images, and a value that cannot run is named before Train', async ({
  page,
}) => {
  await open(page, labHash({ ...AUTOENCODER, layers: [{ units: 100 }], pretrain: { epochs: 10 } }));
  await sweep(page, { first: ['Layer 1 corruption.level', '0,1; 0,3'] });
  await expect(page.getByTestId('complaint')).toContainText('A comma here could be part of a number');
  await sweep(page, { first: ['Layer 1 corruption.level', '7 0 .3 0.30'] });
  await expect(page.getByTestId('complaint')).toContainText('Layer 1 corruption.level = 7 cannot run');
  await train(page);
  const [plain, denoising] = (await csvOf(page, 'damaged against')).map(
    (row) => row['Validation squared error, damaged'],
  );
  expect(denoising).toBeLessThan(plain);
  await expect(verdict(page)).toContainText('1 of 3 could not be scored');
});

test('a sweep is one entry, which resumes, reopens and is deleted as one', async ({ page }) => {
  await open(page, labHash({ ...CLASSIFIER, finetune: { epochs: 10, rate: 0.5 } }));
  await sweep(page, { first: ['Pre-train', ['on', 'off']], seeds: 3 });
  await press(page, 'step');
  await press(page, 'step');
  await expect.poll(() => stored(page)).toEqual([2]);
  await page.reload();
  await reaches(page, 'paused');
  await train(page);
  const [chart, said] = [await csvOf(page, 'against Pre-train'), await verdict(page).textContent()];
  expect(chart.map((row) => row['Pre-train'])).toEqual(['on', 'off']);

  // A second sweep shares the runs of the first seed.
  await sweep(page, { seeds: 1 });
  await expect(sweeps(page)).toHaveText([/2 of 2 runs/, /6 of 6 runs/]);
  await button(sweeps(page).first(), 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(sweeps(page)).toHaveText([/6 of 6 runs/]);
  await page.reload();
  await button(sweeps(page), 'Open').click();
  await reaches(page, 'done');
  await expect(verdict(page)).toHaveText(said);
  expect(await csvOf(page, 'against Pre-train')).toEqual(chart);
  await expect(rows(page)).toHaveCount(6);
  await button(sweeps(page), 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(card(page, 'Results')).toContainText('None yet');
  await expect.poll(() => stored(page)).toEqual([]);
});

test('a sweep’s runs share their pre-training, and end as if they had not', async ({ page }) => {
  await withCores(page, 1);
  await open(page, `${labHash(CLASSIFIER)}&sweep=finetune.rate&values=0.3 0.4 0.5`);
  await train(page);
  await expect.poll(async () => new Set(await stored(page))).toEqual(new Set([150, 200]));
  await button(rows(page).last(), 'Open').click();
  await reaches(page, 'done');
  const borrowed = await model(page);
  await train(page);
  await expect(page.getByTestId('status')).toContainText('4,000 examples');
  expect((await model(page)).equals(borrowed)).toBe(true);
});

test('a run that is deleted while it trains stays deleted, and Back undoes a change to a sweep', async ({
  page,
}) => {
  await open(page, labHash(ENDLESS));
  await train(page, 'training');
  await expect(button(rows(page), 'Export')).toBeVisible();
  await button(rows(page), 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await reaches(page, 'ready');
  await sweep(page, { first: ['Layer 1 units', '4 8'], seeds: 2 });
  await page.goBack();
  await expect(page.locator('[name=seeds]')).toHaveValue('1');
  expect(await stored(page)).toEqual([]);
});
