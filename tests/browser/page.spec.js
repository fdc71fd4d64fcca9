// What holds for the whole page: looks, keyboard, links and weight.
import { gzipSync } from 'node:zlib';
import {
  card,
  concluded,
  expect,
  expectAccessible,
  expectFitsPhone,
  open,
  press,
  reaches,
  saved,
  test,
  tilesOf,
  train,
  VIEWS,
  visit,
} from './helpers.js';

const concludedEarlier = (page) =>
  expect(page.getByTestId('conclusion')).toHaveAttribute('data-state', 'precomputed');

for (const colorScheme of ['light', 'dark']) {
  test(`every view is accessible and fits a phone, in ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await open(page, '');
    await expectAccessible(page);
    await expectFitsPhone(page);
    for (const view of VIEWS) {
      await visit(page, view);
      await reaches(page, 'ready');
      if (view !== 'lab') await concludedEarlier(page);
      await expectAccessible(page);
      await expectFitsPhone(page);
    }
  });
}

test('the front page is whole on one screen before any wasm arrives, and links every view', async ({
  page,
}) => {
  await page.route('**/*.wasm.gz', () => {});
  await open(page, '');
  for (const grid of await page.getByTestId('filters').all())
    await expect.poll(async () => new Set((await tilesOf(grid)).flat()).size).toBeGreaterThan(150);
  for (const part of ['pad', 'figure', 'train'])
    await expect(page.getByTestId(part)).toBeInViewport({ ratio: 1 });
  await expect(page.getByTestId('conclusion')).toContainText('trained earlier');
  for (const view of [...VIEWS, 'data'])
    await expect(page.locator(`main a[href="#/${view}"]`)).toHaveCount(1);
});

test('on the front page everything follows the pen, and the denoiser repairs it better', async ({ page }) => {
  await open(page, '');
  const errors = async () => (await page.getByTestId('restoring-error').allTextContents()).map(Number);
  await expect(page.getByTestId('prediction')).toHaveText('7');
  const [before, { x, y, width }] = [await errors(), await page.getByTestId('pad').boundingBox()];
  await page.mouse.move(x + width / 2, y + width / 8);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 0.9 * width, { steps: 4 });
  await expect(page.getByTestId('prediction')).toHaveText('1');
  await expect
    .poll(async () => (await errors()).map((error, arm) => error === before[arm]))
    .toEqual([false, false]);
  await expect
    .poll(async () => (await errors()).reduce((plain, denoiser) => denoiser / plain))
    .toBeLessThan(0.8);
});

test('the first view needs under 120 KB of gzipped JS, from this host alone, and does not shift', async ({
  page,
  baseURL,
}) => {
  const responses = new Map();
  page.on('response', (response) => responses.set(response.url(), response));
  await open(page, '');
  await train(page, 'training');
  await expect(page.getByTestId('status')).toContainText('left');
  expect([...responses.keys()].filter((url) => !url.startsWith(baseURL))).toEqual([]);
  const scripts = [...responses.keys()].filter((url) => url.endsWith('.js'));
  const sizes = await Promise.all(
    scripts.map(async (url) => gzipSync(await (await page.request.get(url)).body()).length),
  );
  expect(scripts.join()).toContain('worker');
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(120_000);
  const shift = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'layout-shift', buffered: true });
    return observer.takeRecords().reduce((sum, { value }) => sum + value, 0);
  });
  expect(shift).toBeLessThan(0.01);
});

test('leaving a lesson pauses it, except the stack, and Page Down only scrolls', async ({ page }) => {
  await open(page, '#/depth');
  await train(page, 'training');
  await visit(page, 'stack');
  await train(page, 'training');
  await page.keyboard.press('PageDown');
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  await visit(page, 'depth');
  await reaches(page, 'paused');
  await visit(page, 'stack');
  await reaches(page, 'training');
});

test('a clicker steps through a lesson in presenter mode, in large type, and on to the next', async ({
  page,
}) => {
  const smallest = () =>
    page.evaluate(() =>
      Math.min(
        ...[...document.querySelectorAll('main :is(p, span, b, td, th, label, button, data-plot)')]
          .filter((element) => element.checkVisibility())
          .map((element) => Number.parseFloat(getComputedStyle(element).fontSize)),
      ),
    );
  async function expectSlide(shown) {
    await expect(shown).toBeInViewport({ ratio: 0.999 });
    expect(await smallest()).toBeGreaterThanOrEqual(20);
    await page.keyboard.press('PageDown');
  }
  await page.goto('./#/one-layer?present');
  await expectSlide(page.getByText('Guess first'));
  await reaches(page, 'ready');
  await expectSlide(page.getByTestId('figure'));
  await reaches(page, 'done');
  await expectSlide(page.getByTestId('figure'));
  for (const shown of [
    page.getByTestId('conclusion'),
    card(page, 'Test error'),
    card(page, 'Training loss'),
    page.locator('.coda'),
  ])
    await expectSlide(shown);
  await expect(page).toHaveURL(/backprop\?present=1$/);
  await page.keyboard.press('PageUp');
  await expect(page.getByText('linear probe')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page).toHaveURL(/one-layer$/);
});

test('a control marks the result stale and goes into the link, which brings it back', async ({
  page,
  context,
}) => {
  await open(page, '#/one-layer?seed=7');
  await train(page);
  const finding = await concluded(page);
  await page.getByRole('slider').press('Home');
  await expect(page.getByTestId('status')).toContainText('stale');
  await expect(page.locator('.finding')).toHaveText(finding);
  await expect(page).toHaveURL(/#\/one-layer\?hidden=1&seed=7$/);

  await context.grantPermissions(['clipboard-read']);
  await page.getByRole('button', { name: 'Copy link' }).click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.goto('about:blank');
  await page.goto(link);
  await train(page);
  await expect(page.getByTestId('conclusion')).toContainText('A hidden layer of 1 did not solve it');
  await expect(page.getByRole('button', { name: 'Seed 7' })).toBeVisible();
});

test('the navigation returns to a lesson as it was left, and Back obeys the address', async ({ page }) => {
  await open(page, '#/filters');
  await page.goto('./#/filters?levels=0,20,50');
  await expect(page.getByTestId('filters')).toHaveCount(3);
  await page.goBack();
  await expect(page.getByTestId('filters')).toHaveCount(2);
  await page.goForward();
  await visit(page, 'field');
  await visit(page, 'filters');
  await expect(page).toHaveURL(/levels=0%2C20%2C50$/);
});

test('a QR code is offered on a shared address and not on a loopback one', async ({ page, baseURL }) => {
  await open(page, '#/one-layer');
  await expect(page.getByRole('button', { name: 'QR code' })).toHaveCount(0);
  // The name never reaches the network: every request for it is answered from the test server.
  await page.route('http://class.test/**', async (route) =>
    route.fulfill({
      response: await route.fetch({ url: route.request().url().replace('http://class.test/', baseURL) }),
    }),
  );
  await page.goto('http://class.test/#/one-layer');
  await page.getByRole('button', { name: 'QR code' }).click();
  await expect(page.getByRole('img', { name: 'A QR code' })).toBeVisible();
});

test('a sweep adds levels, a tile enlarges, and a figure saves as a PNG', async ({ page }) => {
  await open(page, '#/filters');
  await page.getByRole('button', { name: /^Sweep/ }).click();
  await expect(page.getByTestId('filters')).toHaveCount(5);
  await press(page, 'step');
  await reaches(page, 'paused');
  const grid = page.getByTestId('filters').last();
  await expect.poll(async () => new Set((await tilesOf(grid))[1]).size).toBeGreaterThan(100);
  await grid.click({ position: { x: (1.5 * (await grid.boundingBox()).width) / 4, y: 5 } });
  await expect(page.getByRole('dialog')).toContainText('50% corruption: unit 2');
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  const figure = card(page, 'What each unit');
  const png = await saved(page, figure.getByRole('button', { name: /^PNG/ }));
  expect(png.toString('latin1', 1, 4)).toBe('PNG');
  expect(png.readUInt32BE(16)).toBe(Math.floor(2 * (await figure.boundingBox()).width));
  expect(png.length).toBeGreaterThan(100_000);
});

for (const address of ['?embed#/one-layer', '#/one-layer?embed']) {
  test(`${address} shows the experiment alone`, async ({ page }) => {
    await open(page, address);
    await expect(page.getByRole('navigation')).toHaveCount(0);
    await train(page);
    await expect(page.getByTestId('conclusion')).toBeInViewport({ ratio: 0.999 });
    await expect(page.getByRole('button', { name: 'Seed 1' })).toBeInViewport();
    await page.getByRole('button', { name: 'Open in Lab' }).click();
    await page.getByRole('link', { name: 'Logistic regression' }).click();
    await expect(page).toHaveURL(/lab.*embed=1/);
    await page.reload();
    await reaches(page, /ready|paused|done/);
    await expect(page.getByRole('navigation')).toHaveCount(0);
  });
}

test('an unknown lesson, or a browser without WebAssembly, gets a sentence', async ({ page }) => {
  await open(page, '#/nowhere', 'failed');
  await expect(page.getByRole('alert')).toContainText('no such lesson');
  await page.addInitScript(() => delete window.WebAssembly);
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('needs WebAssembly');
});
