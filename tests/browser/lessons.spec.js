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
    const [pca, linear, deep] = await keyFigures(card(page, 'Digits rebuilt'));
    expect(Math.abs(linear / pca - 1)).toBeLessThan(0.02);
    expect(deep).toBeLessThan(pca * (2 / 3));
    expect(conclusion).toMatch(/no clear difference from it.*% better/);
    const map = card(page, 'Deep, two codes');
    expect((await keyFigures(map))[0]).toBeLessThan((await keyFigures(card(page, 'PCA, two codes')))[0]);
    const decoded = () => map.locator('tile-grid canvas').evaluate((canvas) => canvas.toDataURL());
    const before = await decoded();
    await map.locator('data-plot').click({ position: { x: 400, y: 60 } });
    await expect.poll(decoded).not.toBe(before);
  },

  async sparsity(page) {
    const [plain, kl, top] = (await tableNumbers(page, 'The numbers')).map(
      ([mean, firing, smoothness, error]) => ({ mean, firing, smoothness, error }),
    );
    expect(plain.error).toBeLessThan(Math.min(kl.error, top.error));
    expect(plain.mean).toBeGreaterThan(0.15);
    expect(Math.abs(kl.mean - 0.05)).toBeLessThan(0.015);
    expect(top.firing).toBe(25);
    expect(Math.min(kl.smoothness, top.smoothness)).toBeGreaterThan(plain.smoothness + 0.2);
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
    const [small, large, pretrained] = await keyFigures(page);
    expect(small).toBeGreaterThan(80);
    expect(pretrained).toBeLessThan(large / 2);
    expect(conclusion).toContain('the best of the three');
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
    const [random, plain, denoising] = (await tableNumbers(page, 'The spread')).map(([, middle]) => middle);
    expect(plain).toBeLessThan(random);
    expect(denoising).toBeLessThan(plain);
    expect(conclusion).toContain('a clear gain against the random start');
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
