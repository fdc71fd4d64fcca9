import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';

export { expect };

/** Fails any test during which the page throws. */
export const test = base.extend({
  async page({ page }, use) {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const VIEWS = [
  'one-layer',
  'backprop',
  'bottleneck',
  'sparsity',
  'filters',
  'field',
  'depth',
  'stack',
  'pretraining',
  'table',
  'draw',
  'lab',
];

export const TINY = {
  data: { train: 1000 },
  layers: [{ units: 32 }],
  pretrain: { epochs: 1 },
  finetune: { epochs: 3, rate: 0.5 },
  measure: { times: 1 },
};
export const ENDLESS = { ...TINY, pretrain: undefined, finetune: { epochs: 100_000 } };

export const labHash = (recipe) =>
  `#/lab?recipe=${encodeURIComponent(typeof recipe === 'string' ? recipe : JSON.stringify(recipe))}`;

export const reaches = (page, state) =>
  expect(page.getByTestId('status')).toHaveAttribute('data-state', state, { timeout: 110_000 });

export async function open(page, hash, state = 'ready') {
  await page.goto(hash.startsWith('http') ? hash : `./${hash}`);
  // Until then the last view's status is on the page.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
  await expect(page.locator('main')).not.toHaveAttribute('aria-busy');
  await reaches(page, state);
}

/** Follows the navigation, as a visitor would. */
export async function visit(page, view) {
  const link = page.locator(`.masthead nav a[href="#/${view}"]`);
  await link.click();
  await expect(page).toHaveTitle(`${(await link.textContent()).replace(/^\d+/, '')} · Autoencoder Lab`);
}

export const press = (page, name) => page.getByTestId(name).click();

export async function train(page, state = 'done') {
  await press(page, 'train');
  await reaches(page, state);
}

export const testError = async (page) =>
  Number.parseFloat(await page.getByTestId('test-error').textContent());

export const card = (page, title) =>
  page.locator('figure', { has: page.getByRole('heading', { name: title, level: 2 }) });

/** The numbers in each row of a card's table. */
export const tableNumbers = (page, title) =>
  card(page, title)
    .locator('tbody tr')
    .evaluateAll((rows) =>
      rows.map((row) =>
        [...row.querySelectorAll('td')].map((cell) => Number.parseFloat(cell.textContent.replace('−', '-'))),
      ),
    );

export const keyFigures = async (scope) =>
  (await scope.locator('.figure-value').allTextContents()).map(Number.parseFloat);

/** What a card's chart was given to draw, by the name of each series. */
export const series = (page, title) =>
  saved(page, card(page, title).getByRole('button', { name: /^CSV/ })).then((file) => {
    const found = {};
    for (const [, name, x, y] of file.toString().matchAll(/^"(.*?)",([^",]+),([^",\r]+)/gm)) {
      found[name] = [...(found[name] ?? []), [Number(x), Number(y)]];
    }
    return found;
  });

/** The bytes that a button downloads. */
export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  return readFileSync(await download.path());
}

/** The grey values of each tile of a grid. */
export const tilesOf = (grid, side = 28) =>
  grid.locator('canvas').evaluate((canvas, side) => {
    const tiles = [];
    for (let y = 0; y < canvas.height; y += side + 1) {
      for (let x = 0; x < canvas.width; x += side + 1) {
        tiles.push(
          [...canvas.getContext('2d').getImageData(x, y, side, side).data].filter(
            (_, index) => index % 4 === 0,
          ),
        );
      }
    }
    return tiles;
  }, side);

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`)),
  ).toEqual([]);
}

export async function expectFitsPhone(page) {
  const size = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.setViewportSize(size);
}

export const withCores = (page, cores) =>
  page.addInitScript((value) => Object.defineProperty(navigator, 'hardwareConcurrency', { value }), cores);

/** Changes the start of the training worker's script. */
export const inWorker = (page, code) =>
  page.context().route(/\/worker-[^/]*\.js$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${code};${await response.text()}` });
  });
