// What holds for the whole page: looks, keyboard, links and weight.
import { gzipSync } from 'node:zlib';
import {
  card,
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

for (const colorScheme of ['light', 'dark']) {
  test(`every view is accessible and fits a phone, in ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await open(page, '');
    for (const view of VIEWS) {
      await visit(page, view);
      await reaches(page, 'ready');
      await expectAccessible(page);
      await expectFitsPhone(page);
    }
  });
}

test('a phone shows a finished pair on its first screen before any wasm arrives', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await page.route('**/*.wasm.gz', () => {});
  await open(page, '', 'loading');
  for (const grid of await page.getByTestId('filters').all()) {
    await expect(grid).toBeInViewport({ ratio: 1 });
    await expect.poll(async () => new Set((await tilesOf(grid)).flat()).size).toBeGreaterThan(200);
    expect(await tilesOf(grid)).toHaveLength(25);
  }
  await expect(page.getByText('Precomputed')).toHaveCount(2);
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

test('Page Down and Page Up change lesson, and leaving one pauses it, except the stack', async ({ page }) => {
  await open(page, '#/depth');
  await train(page, 'training');
  await page.keyboard.press('PageDown');
  await expect(page).toHaveTitle(/Stacking/);
  await train(page, 'training');
  await page.keyboard.press('PageUp');
  await expect(page).toHaveTitle(/Depth/);
  await reaches(page, 'paused');
  await visit(page, 'stack');
  await reaches(page, 'training');
});

test('a control marks the result stale and goes into the link, which brings it back', async ({
  page,
  context,
}) => {
  await open(page, '#/one-layer?seed=7');
  await train(page);
  const conclusion = await page.getByTestId('conclusion').textContent();
  await page.getByRole('slider').press('Home');
  await expect(page.getByTestId('status')).toContainText('stale');
  await expect(page.getByTestId('conclusion')).toHaveText(conclusion);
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
  await grid.click({ position: { x: (1.5 * (await grid.boundingBox()).width) / 7, y: 5 } });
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
    await expect(page.getByTestId('conclusion')).toBeVisible();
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
