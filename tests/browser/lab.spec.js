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
  series,
  TINY,
  tableNumbers,
  test,
  testError,
  tilesOf,
  train,
} from './helpers.js';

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
  await page.getByLabel('The recipe, as JSON').fill(JSON.stringify({ ...TINY, layers: [{ units: 77 }] }));
  await expect(page.locator('[name="layers.0.units"]')).toHaveValue('77');
  await expect(page.locator('[name="pretrain.batch"]')).toHaveAttribute('placeholder', '20');
});

test('finished runs are kept in a table and overlaid, and a model can be saved', async ({ page }) => {
  await open(page, labHash(TINY));
  const errors = [];
  for (const seed of ['1', '2']) {
    await fill(page, 'Seed', 'seed', seed);
    await train(page);
    errors.push(await testError(page));
  }
  expect(errors[0]).not.toBe(errors[1]);
  expect((await tableNumbers(page, /^Finished runs$/)).map((row) => row[2])).toEqual(errors);
  const curves = await series(page, 'overlaid');
  expect([curves['Run 1'], curves['Run 2']].map((curve) => Number(curve.at(-1)[1].toFixed(2)))).toEqual(
    errors,
  );

  const file = await saved(page, page.getByRole('button', { name: 'Save model' }));
  const header = JSON.parse(file.toString('utf8', 8, 8 + file.readUInt32LE(0)));
  expect(header['layers.0.weight']).toMatchObject({ dtype: 'F32', shape: [32, 784] });
  await expectAccessible(page);
  await expectFitsPhone(page);
});

test('a sweep is judged on validation error', async ({ page }) => {
  await open(page, labHash(TINY));
  await page.getByText('Sweep one setting').click();
  await page.getByLabel('Setting', { exact: false }).selectOption('finetune.rate');
  await page.getByLabel('Values').fill('0.00001, 0.5');
  await page.getByLabel('Values').blur();
  await train(page);
  const [slow, good] = (await tableNumbers(page, 'The sweep')).map(([error]) => error);
  expect(good).toBeLessThan(slow);
  await expect(page.getByTestId('sweep-verdict')).toContainText(
    'Best on validation: finetune.rate = 0.5. Always guessing',
  );
  await expect(page.getByTestId('test-error')).toHaveCount(0);
  await card(page, 'The sweep').getByRole('button', { name: 'Use' }).last().click();
  expect((await recipeIn(page)).finetune.rate).toBe(0.5);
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

test('a sweep of autoencoders charts the table’s numbers, even if its first run is refused', async ({
  page,
}) => {
  await open(page, `${labHash({ ...TINY, finetune: undefined })}&sweep=pretrain.rate&values=0, 0.1, 0.3`);
  await train(page);
  const [, ...errors] = (await tableNumbers(page, 'The sweep')).map(([error]) => error);
  const charted = Object.values(await series(page, 'Validation error')).map((curve) => curve.at(-1)[1]);
  expect(charted.map((error) => Number(error.toFixed(2)))).toEqual(errors);
  await page.getByLabel('Values').fill('0,1; 0,3');
  await page.getByLabel('Values').blur();
  await expect(page.getByText('A comma here could be part of a number')).toBeVisible();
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
