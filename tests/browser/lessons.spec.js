// Runs each lesson as it opens, and checks what it sets out to teach.
// LESSON_SEEDS=1,2,3,4,5 npm test -- browser repeats this on other seeds.
import {
  card,
  concluded,
  expect,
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

const numbersIn = (text) => text.match(/\d+\.\d+/g).map(Number);
const picture = (scope) => scope.locator('canvas').evaluate((canvas) => canvas.toDataURL());

const CLAIMS = {
  async 'one-layer'(page, finding) {
    expect(await testError(page)).toBeLessThan(11);
    expect(finding).toMatch(/only [123] of 4 points right\. A hidden layer of 4 solved it/);
  },

  async backprop(page, finding) {
    expect(finding).toContain('It learnt');
    await page.getByRole('slider').press('End');
    await train(page);
    expect(await concluded(page)).toContain('It failed');
  },

  async bottleneck(page, finding) {
    const [pca, linear, deep] = await keyFigures(page.getByTestId('figure'));
    expect(Math.abs(linear / pca - 1)).toBeLessThan(0.02);
    expect(deep).toBeLessThan(pca * (2 / 3));
    expect(finding).toMatch(/(no clear difference from|within 2% of) it.*% better.*% better/);
    await expect(card(page, 'What each number')).toContainText(/and yet (9\d|100)\.\d% of/);
  },

  async sparsity(page, finding) {
    const [plain, kl, all, top] = (await tableNumbers(page, 'The numbers')).map(([mean, firing, error]) => ({
      mean,
      firing,
      error,
    }));
    expect(Math.abs(kl.mean - 0.05)).toBeLessThan(0.02);
    expect([plain.mean > 0.15, top.firing, all.error < top.error]).toEqual([true, 25, true]);
    expect(finding).toContain('The KL penalty gave a worse copy and a better code');
  },

  async filters(_, finding) {
    expect(finding).toMatch(
      /^20% corruption had the most useful code \(.* 20% corruption repaired digits with 20% damage best \(/,
    );
  },

  async field(page, finding) {
    const curve = (await series(page, 'A denoiser points')).Noise.slice(-121);
    const at = (x) => curve.find(([input]) => input >= x - 1e-6)[1];
    for (const peak of [-1, 0, 1]) {
      for (const offset of [-0.2, 0.2]) expect(Math.abs(at(peak + offset) - peak)).toBeLessThan(0.1);
    }
    expect(finding).toContain('as the theory says');
  },

  async depth(page, finding) {
    const sizes = await series(page, 'Gradients by layer');
    const reach = (name) => sizes[name][0][1] / sizes[name][5][1];
    expect([reach('Small weights') < 1e-4, reach('Pre-trained') > 0.01]).toEqual([true, true]);
    const [small, large, ...cured] = (await tableNumbers(page, 'Gradients by layer')).flat();
    expect([small > 80, large > 2 * Math.max(...cured)]).toEqual([true, true]);
    expect(finding).toContain('pre-training was not needed');
  },

  async stack(page, finding) {
    expect(finding).toMatch(/did better than the same head on the pixels.*cut that to/);
    const tuned = await testError(page);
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

  async pretraining(_, finding) {
    expect(finding).toMatch(/denoising ones \S+ gave a clear gain/);
  },

  async table(page, finding) {
    expect(finding).toMatch(/did better than its control.* At full size.* tied with its control/);
    expect((await tableNumbers(page, 'Test error'))[0].slice(1)).toEqual([7.49, 7.501]);
  },

  async draw(page) {
    expect(await testError(page)).toBeLessThan(2.5);
    await expect(page.locator('.answer')).toContainText('Trained here');
  },

  async gaps(_, finding) {
    expect(finding).toMatch(/filled the hole better than.*only the patch model beats/);
  },

  async anomaly(page, finding) {
    expect(finding).toContain('It notices them well');
    await page.getByRole('radio', { name: '1', exact: true }).check();
    await train(page);
    expect(await concluded(page)).toContain('worse than chance');
  },

  async vae(_, finding) {
    expect(finding).toContain('the same random codes, the plain model’s were further');
  },

  async diffusion(_, finding) {
    const [range, , single] = numbersIn(finding);
    expect(single).toBeGreaterThan(2 * range);
  },
};

/** The whole of the main figure and the conclusion is on the screen, and nothing spills out of a pane. */
async function expectOneScreen(page) {
  await page.evaluate(() => scrollTo(0, 0));
  for (const part of ['train', 'figure', 'conclusion'])
    await expect(page.getByTestId(part)).toBeInViewport({ ratio: 0.999 });
  const spills = (panes) =>
    panes.filter((pane) => pane.scrollHeight > pane.clientHeight + 2).map((pane) => pane.textContent);
  expect(await page.locator('.main .pane').evaluateAll(spills)).toEqual([]);
}

for (const seed of (process.env.LESSON_SEEDS ?? '1').split(',')) {
  for (const [lesson, check] of Object.entries(CLAIMS)) {
    test(`the lesson ${lesson} shows what it teaches, on seed ${seed}`, async ({ page }) => {
      await open(page, `#/${lesson}?seed=${seed}`);
      await expect(page.getByTestId('conclusion')).toHaveAttribute('data-state', 'precomputed');
      await expectOneScreen(page);
      await train(page);
      const finding = await concluded(page);
      console.log(`    ${finding}`);
      await expectOneScreen(page);
      await check(page, finding);
      await expect(page.locator('main')).not.toContainText(/NaN|undefined|Infinity/);
    });
  }
}

test('back-propagation agrees with its numerical check, and Step makes the update shown', async ({
  page,
}) => {
  await open(page, '#/backprop');
  await press(page, 'step');
  await reaches(page, 'paused');
  const cells = card(page, 'The weight with').locator('td');
  await expect(cells.first()).toHaveText(/= .*\d/);
  const [product, numerical] = (await cells.allTextContents()).map((text) =>
    Number(text.split('= ').at(-1).replace('−', '-')),
  );
  expect(numerical / product).toBeCloseTo(1, 1);
  const before = await cells.allTextContents();
  await press(page, 'step');
  await expect(page.getByTestId('status')).toContainText('update 2');
  await expect(cells).not.toHaveText(before);
});

test('the stack’s hourglass follows each stage in turn', async ({ page }) => {
  await open(page, '#/stack?size=0.25');
  await page.locator('.main').evaluate((figure) => {
    window.seen = new Set();
    const note = () =>
      window.seen.add(
        figure
          .querySelector('hourglass-body')
          .picture.bands.map(({ role }) => role[0])
          .join(''),
      );
    new MutationObserver(note).observe(figure, { characterData: true, childList: true, subtree: true });
  });
  await train(page);
  // Each set of weights is frozen or training. An autoencoder has as many again, for its decoder.
  expect(await page.evaluate(() => [...window.seen])).toEqual(
    expect.arrayContaining(['tt', 'fttf', 'ffttff', 'ffft', 'tttt']),
  );
});

test('points drawn in the field lesson become its data and its link, and old arrows go', async ({ page }) => {
  await open(page, '#/field');
  const figure = page.getByTestId('figure');
  const csv = async () => (await saved(page, figure.getByRole('button', { name: /^CSV/ }))).toString();
  await expect.poll(csv).toMatch(/"Change in x₂"\r\n"Penalty"(,[-\d.e]+){4}\r/);
  await page.getByRole('button', { name: 'Clear the points' }).click();
  expect(await csv()).not.toContain('Change in');
  const plane = figure.locator('data-plot').first();
  for (const x of [60, 120, 180]) await plane.click({ position: { x, y: 100 } });
  await plane.press('ArrowDown');
  await plane.press('Shift+ArrowDown');
  await expect(page).toHaveURL(/points=[-\d.]+(_[-\d.]+){3}$/);
});

test('precomputed figures answer to a touch, before any training', async ({ page }) => {
  const drag = async (target, [from, to]) => {
    const { x, y, width, height } = await target.boundingBox();
    await page.mouse.move(x + from * width, y + from * height);
    await page.mouse.down();
    await page.mouse.move(x + to * width, y + to * height, { steps: 5 });
    await page.mouse.up();
  };
  for (const [lesson, touch] of Object.entries({
    bottleneck: (figure) => drag(figure.locator('data-plot'), [0.3, 0.7]),
    sparsity: (figure) => figure.getByRole('button', { name: 'Another digit' }).click(),
    gaps: (figure) => drag(figure.getByTestId('eraser'), [0.2, 0.8]),
    anomaly: (figure) => drag(figure.locator('data-plot'), [0.5, 0.7]),
    vae: (figure) => figure.getByRole('button', { name: 'Draw again' }).click(),
    diffusion: (figure) => figure.getByTestId('samples').click(),
  })) {
    await open(page, `#/${lesson}`);
    await expect(page.getByTestId('conclusion')).toHaveAttribute('data-state', 'precomputed');
    const answer = page.getByTestId('figure').locator('tile-grid').last();
    const before = await picture(answer);
    await touch(page.getByTestId('figure'));
    await expect.poll(() => picture(answer), lesson).not.toBe(before);
    await reaches(page, 'ready');
  }
});

test('the PNG of a stale figure is as faint as the figure', async ({ page }) => {
  await open(page, '#/filters');
  await expect(page.getByTestId('conclusion')).toHaveAttribute('data-state', 'precomputed');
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
  expect(await darkShare()).toBeGreaterThan(0.15);
  await page.getByRole('radio', { name: 'Gaussian' }).check();
  await expect(card(page, 'What each unit').getByText('other settings')).toBeVisible();
  expect(await darkShare()).toBeLessThan(0.03);
});

test('Table 5.1 keeps both its experiments, and shows only runs of the current settings', async ({
  page,
}) => {
  const live = async () => (await tableNumbers(page, 'Test error')).map(([error]) => error);
  await open(page, '#/table?size=0.01');
  await train(page);
  const scores = await live();
  await page.getByRole('radio', { name: 'Beat 1.322% live' }).check();
  await press(page, 'reset');
  await expect(card(page, 'A modern stack')).toContainText('Without pre-training');
  await page.getByRole('radio', { name: 'The four models' }).check();
  await reaches(page, 'done');
  expect(await live()).toEqual(scores);
  await page.getByRole('radio', { name: 'Beat 1.322% live' }).check();
  await page.getByRole('button', { name: /^Seed/ }).click();
  await expect(page).toHaveURL(/seed=/);
  await press(page, 'reset');
  await expect(page.locator('td b')).toHaveText(['–', '–', '–', '–']);
});
