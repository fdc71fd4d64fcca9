// Runs each lesson as it opens, and checks what it sets out to teach.
// LESSON_SEEDS=2,3,4,5 npm test -- browser repeats this on other seeds.
import {
  card,
  expect,
  expectAccessible,
  expectFitsPhone,
  keyFigures,
  open,
  press,
  reaches,
  saved,
  series,
  tableNumbers,
  test,
  testError,
  train,
} from './helpers.js';

const LESSONS = {
  async 'one-layer'(page, conclusion) {
    expect(await testError(page)).toBeLessThan(11);
    expect(conclusion).toMatch(/only [123] of 4 points right\. A hidden layer of 4 solved it/);
  },

  async backprop(page, conclusion) {
    expect(conclusion).toContain('It learnt');
    await page.getByRole('slider').press('End');
    await train(page);
    await expect(page.getByTestId('conclusion')).toContainText('It failed');
  },

  async bottleneck(page, conclusion) {
    const [pca, linear, deep] = await keyFigures(card(page, 'Test digits rebuilt'));
    expect(Math.abs(linear / pca - 1)).toBeLessThan(0.02);
    expect(deep).toBeLessThan(pca * (2 / 3));
    expect(conclusion).toMatch(/(no clear difference from|within 2% of) it.*% better/);
    const map = card(page, 'Deep, two codes');
    expect((await keyFigures(map))[0]).toBeLessThan((await keyFigures(card(page, 'PCA, two codes')))[0]);
    const decoded = () => map.locator('tile-grid canvas').evaluate((canvas) => canvas.toDataURL());
    const before = await decoded();
    await map.locator('data-plot').click({ position: { x: 400, y: 60 } });
    await expect.poll(decoded).not.toBe(before);
  },

  async sparsity(page) {
    const [plain, kl, all, top] = (await tableNumbers(page, 'The numbers')).map(
      ([mean, firing, smoothness, error]) => ({ mean, firing, smoothness, error }),
    );
    expect(plain.error).toBeLessThan(kl.error);
    expect(all.error).toBeLessThan(top.error);
    expect(plain.mean).toBeGreaterThan(0.15);
    expect(Math.abs(kl.mean - 0.05)).toBeLessThan(0.015);
    expect(top.firing).toBe(25);
    expect(kl.smoothness).toBeGreaterThan(plain.smoothness + 0.1);
    expect(top.smoothness).toBeGreaterThan(all.smoothness + 0.1);
  },

  async filters(page, conclusion) {
    const [plain, denoising] = await tableNumbers(page, 'The measured difference');
    expect(denoising[0] - plain[0]).toBeGreaterThanOrEqual(0.1);
    expect(denoising[2]).toBeLessThan(0.6 * plain[2]);
    expect(conclusion).toMatch(/smoother.*restored better/);
  },

  async field(page, conclusion) {
    const { Learnt: curve } = await series(page, 'One dimension');
    const at = (x) => curve.find(([input]) => input >= x - 1e-6)[1];
    for (const peak of [-1, 0, 1]) {
      for (const offset of [-0.2, 0.2]) expect(Math.abs(at(peak + offset) - peak)).toBeLessThan(0.1);
    }
    expect(at(0.6) - at(0.4)).toBeGreaterThan(0.3);
    expect(conclusion).toContain('as the theory says');
  },

  async depth(page, conclusion) {
    const sizes = await series(page, 'Gradient size');
    const reach = (name) => sizes[name][0][1] / sizes[name][5][1];
    expect(reach('Small weights')).toBeLessThan(1e-4);
    expect(reach('Pre-trained')).toBeGreaterThan(0.01);
    const [small, large, usual, relu, pretrained] = await keyFigures(page);
    expect(small).toBeGreaterThan(80);
    expect(pretrained).toBeLessThan(large / 2);
    expect(Math.max(usual, relu)).toBeLessThan(10);
    expect(conclusion).toContain('pre-training was not needed');
  },

  async stack(page, conclusion) {
    const [tuned, frozen] = await keyFigures(page);
    expect(tuned).toBeLessThan(5);
    expect(frozen).toBeGreaterThan(tuned + 1);
    expect(conclusion).toContain('cut that to');
    await expect(async () => {
      const counts = (await tableNumbers(page, 'Confusion matrix')).map((row) =>
        row.map((count) => count || 0),
      );
      expect(counts.flat().reduce((a, b) => a + b)).toBe(10_000);
      expect(counts.reduce((right, row, digit) => right + row[digit], 0)).toBe(
        Math.round(10_000 - 100 * tuned),
      );
    }).toPass({ timeout: 15_000 });
  },

  async pretraining(page, conclusion) {
    const [random, relu, plain, denoising] = (await tableNumbers(page, 'The spread')).map(
      ([, middle]) => middle,
    );
    expect(plain).toBeLessThan(random);
    expect(denoising).toBeLessThan(Math.min(plain, relu));
    expect(conclusion).toMatch(/denoising ones \S+ gave a clear gain/);
  },

  async table(page) {
    const rows = await tableNumbers(page, 'Test error');
    const [logistic, network, stacked, control] = rows.map(([live]) => live);
    expect(network).toBeLessThan(logistic);
    expect(stacked).toBeLessThan(Math.min(network, control));
    expect(rows[0].slice(1)).toEqual([7.49, 7.501]);
  },
};

for (const seed of (process.env.LESSON_SEEDS ?? '1').split(',')) {
  for (const [lesson, check] of Object.entries(LESSONS)) {
    test(`the lesson ${lesson} shows what it teaches, on seed ${seed}`, async ({ page }) => {
      await open(page, `#/${lesson}?seed=${seed}`);
      await train(page);
      const conclusion = await page.getByTestId('conclusion').textContent();
      console.log(`    ${conclusion}`);
      await check(page, conclusion);
      await expect(page.locator('main')).not.toContainText(/NaN|undefined|Infinity/);
      if (seed !== '1') return;
      await expectAccessible(page);
      await expectFitsPhone(page);
    });
  }
}

test('back-propagation agrees with its numerical check, and Step makes the update shown', async ({
  page,
}) => {
  await open(page, '#/backprop');
  const cells = card(page, 'The weight with').locator('td');
  await expect(cells.first()).toHaveText(/= .*\d/);
  const [product, numerical] = (await cells.allTextContents()).map((text) =>
    Number(text.split('= ').at(-1).replace('−', '-')),
  );
  expect(numerical / product).toBeCloseTo(1, 1);
  const before = await cells.allTextContents();
  await press(page, 'step');
  await expect(page.getByTestId('status')).toContainText('update 1');
  await expect(cells).not.toHaveText(before);
});

test('the stack diagram freezes each layer in turn', async ({ page }) => {
  await open(page, '#/stack?size=0.25');
  await page.locator('.diagram').evaluate((diagram) => {
    window.seen = new Set();
    const note = () => window.seen.add([...diagram.children].map((box) => box.dataset.role[0]).join(''));
    new MutationObserver(note).observe(diagram, { attributes: true, subtree: true });
  });
  await press(page, 'train');
  await expect(page.getByTestId('conclusion')).toBeVisible({ timeout: 60_000 });
  // Input, then training, frozen or waiting for each layer and the head.
  expect(await page.evaluate(() => [...window.seen])).toEqual(['itwww', 'iftww', 'ifftw', 'iffft', 'itttt']);
});

test('points drawn in the field lesson become its data and its link', async ({ page }) => {
  await open(page, '#/field');
  await page.getByRole('button', { name: 'Clear the points' }).click();
  const plane = card(page, 'Two dimensions').locator('data-plot');
  for (const x of [120, 200, 280]) await plane.click({ position: { x, y: 150 } });
  await plane.press('ArrowDown');
  await plane.press('Shift+ArrowDown');
  expect((await series(page, 'Two dimensions')).Data).toHaveLength(4);
  await expect(page).toHaveURL(/points=[-\d.]+(_[-\d.]+){3}$/);
});

test('the field’s CSV has its arrows, and they go when the points change', async ({ page }) => {
  await open(page, '#/field?size=0.05');
  await train(page);
  const plane = card(page, 'Two dimensions');
  const csv = async () => (await saved(page, plane.getByRole('button', { name: /^CSV/ }))).toString();
  await expect.poll(csv).toMatch(/"Change in x₂"\r\n"r\(x\) − x"(,[-\d.e]+){4}\r/);
  await page.getByRole('button', { name: 'Clear the points' }).click();
  expect(await csv()).not.toContain('r(x)');
});

test('the PNG of a stale figure is as faint as the figure', async ({ page }) => {
  await open(page, '#/filters?size=0.05');
  await train(page);
  const darkShare = async () =>
    page.evaluate(
      async (bytes) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const pen = new OffscreenCanvas(200, 100).getContext('2d');
        pen.drawImage(image, 0, 0, 200, 100);
        return pen.getImageData(0, 0, 200, 100).data.filter((value) => value < 140).length / 60_000;
      },
      [...(await saved(page, card(page, 'What each unit').getByRole('button', { name: /^PNG/ })))],
    );
  expect(await darkShare()).toBeGreaterThan(0.2);
  await page.getByText('Gaussian').click();
  await expect(card(page, 'What each unit').getByText('earlier settings')).toBeVisible();
  expect(await darkShare()).toBeLessThan(0.02);
});

test('Table 5.1 keeps both its experiments, and shows only runs of the current settings', async ({
  page,
}) => {
  const live = async () => (await tableNumbers(page, 'Test error')).map(([error]) => error);
  await open(page, '#/table?size=0.01');
  await train(page);
  const scores = await live();
  await page.getByText('Beat 1.322% live').click();
  await press(page, 'reset');
  await expect(card(page, 'A modern stack')).toContainText('Without pre-training');
  await page.getByText('The four models').click();
  await reaches(page, 'done');
  expect(await live()).toEqual(scores);
  await page.getByText('Beat 1.322% live').click();
  await page.getByRole('button', { name: /^Seed/ }).click();
  await expect(page).toHaveURL(/seed=/);
  await expect(page.locator('td b')).toHaveText(['–', '–', '–', '–']);
});
