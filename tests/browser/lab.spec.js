import {
  card,
  csvOf,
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
  series,
  TINY,
  test,
  testError,
  tilesOf,
  train,
} from './helpers.js';
import { button, rows } from './stored.js';

const recipeIn = async (page) => JSON.parse(await page.getByLabel('The recipe, as JSON').inputValue());

async function fill(page, group, name, value) {
  const field = page.locator(`[name="${name}"]`);
  if (!(await field.isVisible())) await page.locator('summary', { hasText: group }).click();
  await field.fill(value);
  await field.blur();
}

test('the form, the JSON and the address follow one another', async ({ page }) => {
  await open(page, labHash(TINY));
  await fill(page, 'Layer 1', 'layers.0.corruption.level', '0.3');
  expect((await recipeIn(page)).layers).toEqual([{ units: 32, corruption: { level: 0.3 } }]);
  await expect(page).toHaveURL(/level%22%3A0\.3/);
  await fill(page, 'Layer 1', 'layers.0.corruption.level', '');
  expect(await recipeIn(page)).toEqual(TINY);

  await fill(page, 'Layer 1', 'layers.0.units', 'many');
  await expect(page.locator('[name="layers.0.units"]')).toHaveAttribute('aria-invalid', 'true');
  await (await editor(page)).fill(JSON.stringify({ ...TINY, layers: [{ units: 77 }] }));
  await expect(page.locator('[name="layers.0.units"]')).toHaveValue('77');
  await expect(page.locator('[name="pretrain.batch"]')).toHaveAttribute('placeholder', '20');
});

test('an error stands beside its field, in a part of the form that opens for it', async ({ page }) => {
  for (const [change, name] of [
    [{ layers: [{ units: 32, corruption: { level: 7 } }] }, 'layers.0.corruption.level'],
    [{ layers: [{ units: 32, activation: 'relu', sparsity: { target: 0.1 } }] }, 'layers.0.sparsity.target'],
    [{ data: { train: 1000, classes: [1, 'x'] } }, 'data.classes'],
    [{ measure: { probe: 5000 } }, 'measure.probe'],
  ]) {
    await open(page, labHash({ ...TINY, ...change }), 'failed');
    const field = page.locator(`[name="${name}"]`);
    await expect(field).toHaveAttribute('aria-invalid', 'true');
    await expect(field).toHaveAccessibleDescription(
      (await page.getByTestId('failure').textContent()).replace('layers[0].', 'Layer 1 '),
    );
    const [above, below] = await Promise.all(
      [field, page.getByTestId('complaint')].map((part) => part.boundingBox()),
    );
    expect(below.y - above.y).toBeLessThan(50);
  }
  await expect(page.getByLabel('The recipe, as JSON')).toBeHidden();
});

test('results outlast a reload, and are named, compared, exported and deleted', async ({ page }) => {
  await open(page, labHash(TINY));
  const errors = [];
  for (const seed of ['1', '2']) {
    await fill(page, 'Seed', 'seed', seed);
    await train(page);
    errors.unshift(await testError(page));
  }
  expect(errors[0]).not.toBe(errors[1]);
  const name = '=1+1, "<b>first"';
  await rows(page).last().getByLabel('Name').fill(name);
  await page.keyboard.press('Enter');
  await expect(rows(page).getByRole('button', { name: 'Export' })).toHaveCount(2);
  await page.reload();
  await reaches(page, 'done');
  await expect(card(page, 'Results').locator('thead th')).toHaveText([
    'Name',
    'State',
    'Test error (%)',
    'seed',
    'Actions',
  ]);
  const table = await csvOf(page, 'Results');
  expect(table).toMatchObject([
    { Name: 'Run 2: 32 units', seed: 2, 'Test error (%)': errors[0] },
    { Name: `'${name}`, seed: 1, 'Test error (%)': errors[1] },
  ]);

  for (const row of await rows(page).all()) await row.getByRole('checkbox').check();
  await expect(card(page, 'Comparison')).toContainText('They differ in seed.');
  await expect
    .poll(async () => (await csvOf(page, 'Comparison')).map((row) => Number(row['Error (%)'].toFixed(2))))
    .toEqual(errors);
  await button(rows(page).last(), 'Delete').click();
  await expect(page.getByRole('dialog')).toContainText(name);
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(rows(page)).toHaveCount(1);
  await open(page, table[1].Link);
  await train(page);
  expect(await testError(page)).toBe(errors[1]);

  const file = await saved(page, page.getByRole('button', { name: 'Save model' }));
  const header = JSON.parse(file.toString('utf8', 8, 8 + file.readUInt32LE(0)));
  expect(header['layers.0.weight']).toMatchObject({ dtype: 'F32', shape: [32, 784] });
  await expectAccessible(page);
  await expectFitsPhone(page);
});

test('Open in Lab gives the very run of the lesson', async ({ page }) => {
  await open(page, '#/one-layer?seed=5');
  await train(page);
  const error = await testError(page);
  await page.getByRole('button', { name: 'Open in Lab' }).click();
  await page.getByRole('link', { name: 'Logistic regression' }).click();
  await expect(page).toHaveTitle(/^Lab/);
  await reaches(page, 'ready');
  await train(page);
  expect(await testError(page)).toBe(error);
});

test('Copy link has the value that was just typed, and an infinite one is refused by name', async ({
  page,
}) => {
  await open(page, labHash(TINY));
  await page.locator('summary', { hasText: 'Fine-tune' }).click();
  await page.locator('[name="finetune.rate"]').fill('0.123');
  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect(page.getByLabel('Link', { exact: true })).toHaveValue(/rate%22%3A0\.123/);
  await page.keyboard.press('Escape');
  await fill(page, 'Fine-tune', 'finetune.rate', '1e400');
  await expect(page.getByTestId('failure')).toContainText('finetune.rate');
});

test('a score is dated once training has gone on, and stands beside the trivial one', async ({ page }) => {
  await open(
    page,
    labHash({ ...ENDLESS, finetune: { epochs: 4, batch: 1000, rate: 1e-9 }, measure: { times: 4 } }),
  );
  await press(page, 'step');
  await expect(page.getByTestId('status')).toContainText('update 1');
  await press(page, 'step');
  await expect(card(page, 'The model')).toContainText('Test error at epoch 1');
  await train(page);
  await expect(card(page, 'The model')).not.toContainText('at epoch');
  await expect(page.getByTestId('standing')).toContainText(/commonest class gets [\d.]+% wrong/);
});

test('stopping early is reported', async ({ page }) => {
  const finetune = { epochs: 500, rate: 1e-9, patience: 100 };
  await open(page, labHash({ data: { train: 1000, validation: 500 }, finetune }));
  await train(page);
  await expect(page.getByTestId('status')).toContainText(/stopped early, at epoch \d+, and kept epoch \d+/);
});

test('the Lab samples from a generative model, and charts a variational one’s terms', async ({ page }) => {
  const layers = [{ units: 8, activation: 'linear', tied: false }];
  for (const kind of ['diffusion', 'variational']) {
    await open(
      page,
      labHash({ data: { train: 500 }, layers, finetune: { [kind]: {}, epochs: 2, optimizer: 'adam' } }),
    );
    await train(page);
    await expect
      .poll(async () => new Set((await tilesOf(page.getByTestId('samples'))).map(String)).size)
      .toBe(40);
  }
  expect(Object.keys(await series(page, 'The terms'))).toEqual(['Rebuilding', 'β × KL']);
});

test('an autoencoder has a map of its codes, decoded if there are two', async ({ page }) => {
  for (const [units, x] of [
    [2, 'Code 1'],
    [9, 'First principal component'],
  ]) {
    await open(page, labHash({ ...TINY, layers: [{ units }], finetune: undefined }));
    await train(page);
    await expect
      .poll(async () => (await csvOf(page, 'The code map')).filter((row) => x in row).length)
      .toBe(600);
  }
});
