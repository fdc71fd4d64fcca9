// "Plot error against code size, then compare representations with a linear probe", with no code.
import { writePictures } from '../support/pictures.js';
import { card, csvOf, expect, open, press, saved, sweep, test, train, visit } from './helpers.js';

async function set(page, group, values) {
  await page.locator('summary', { hasText: group }).first().click();
  for (const [name, value] of Object.entries(values)) {
    await page.locator(`[name="${name}"]`).fill(value);
    await page.locator(`[name="${name}"]`).blur();
  }
}

/** Starts in the Lab, with the data chosen. */
async function doHomework(page) {
  await page.locator('[name=preset]').selectOption('linear-autoencoder');
  await set(page, 'Data', { 'data.train': '500', 'data.validation': '100' });
  await set(page, 'Pre-train', { 'pretrain.epochs': '10', 'pretrain.batch': '10' });
  await sweep(page, { first: ['Layer 1 units', '1 4 16'], seeds: 2 });
  await train(page);
  const curve = await csvOf(page, 'against Layer 1 units');
  const errors = curve.map((point) => point['Validation squared error']);
  expect(curve.map((point) => point['Layer 1 units'])).toEqual([1, 4, 16]);
  expect(errors).toEqual(errors.toSorted((a, b) => b - a));
  await expect(page.getByTestId('sweep-verdict')).toContainText('Best on validation: Layer 1 units = 16');

  // The chart is the table's rows, summed up.
  const table = await csvOf(page, 'Results');
  for (const point of curve) {
    const [low, high] = table
      .filter((row) => row['Layer 1 units'] === point['Layer 1 units'])
      .map((row) => row['Validation squared error'])
      .sort((a, b) => a - b);
    expect(low).toBeLessThan(high);
    expect([point.Lowest, point.Highest]).toEqual([low, high]);
    expect(point['Validation squared error']).toBeCloseTo((low + high) / 2, 3);
  }
  const svg = await saved(page, card(page, 'against Layer 1 units').getByRole('button', { name: /^SVG/ }));
  const words = await page.evaluate(
    (text) =>
      [...new DOMParser().parseFromString(text, 'image/svg+xml').querySelectorAll('text')].map(
        (word) => word.textContent,
      ),
    `${svg}`,
  );
  expect(words).toEqual(expect.arrayContaining(['16', 'Validation squared error', 'Mean of 2 seeds']));

  await sweep(page, { first: ['Preset', ['pca', 'vae-map']], seeds: 2, measure: 'probe' });
  await train(page);
  const probed = await csvOf(page, 'probe error against');
  expect(probed.map((row) => row.Preset).slice(0, 2)).toEqual(['pca', 'vae-map']);
  const [wide, narrow, pixels] = probed.map((row) => row['Validation probe error (%)']);
  expect(Math.max(wide, pixels)).toBeLessThan(narrow);
  await expect(page.getByTestId('sweep-verdict')).toContainText('Best on validation: Preset = pca');
  await page.getByRole('button', { name: 'Open the winner' }).click();
  await expect(page.getByTestId('run')).toHaveCount(1);

  await page.reload();
  await expect(page.getByTestId('sweep')).toHaveText([/4 of 4 runs/, /6 of 6 runs/]);
  await expect(page.getByTestId('run')).toHaveCount(1);
  const handedIn = await csvOf(page, 'Results');
  expect(new Set(handedIn.map(({ Link }) => Link)).size).toBe(10);
  expect(handedIn.filter((row) => row['Test probe error (%)'] !== '')).toMatchObject([{ Preset: 'pca' }]);
  return handedIn;
}

/** The link of a row trains to the row's own number. */
async function expectReproduced(page, row) {
  await open(page, row.Link, /ready|done/);
  await page.getByTestId('reset').click();
  await train(page);
  await expect(card(page, 'The model')).toContainText(row['Validation squared error'].toFixed(2));
}

test('the homework, on MNIST', async ({ page, browser }) => {
  await open(page, '#/lab');
  const rows = await doHomework(page);
  await expectReproduced(await browser.newPage({ serviceWorkers: 'block' }), rows.at(-1));
});

test('the homework, on a folder of pictures', async ({ page }, info) => {
  await open(page, '#/data');
  const folder = writePictures(info.outputPath('shapes'), 800, ['ring', 'stick', 'swan', 'ear', 'flag']);
  await page.getByTestId('data-folder').setInputFiles(folder);
  await press(page, 'use-data');
  await visit(page, 'lab');
  await expect(page.getByTestId('data-in-use')).toContainText('Your data: shapes');
  const rows = await doHomework(page);
  await expectReproduced(page, rows.at(-1));
  await expect(card(page, 'The code map')).toContainText('swan');
});
