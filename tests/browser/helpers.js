import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { CHAPTERS } from '../../www/lessons/contents.js';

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

export const LESSONS = CHAPTERS.flatMap(({ lessons }) => lessons.map(({ id }) => id));
export const VIEWS = [...LESSONS, 'lab'];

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
  if (LESSONS.includes(view)) await page.locator('.masthead summary').click();
  await link.click();
  await expect(page).toHaveTitle(`${(await link.textContent()).replace(/^\d+/, '')} · Autoencoder Lab`);
}

export const press = (page, name) => page.getByTestId(name).click();

export async function train(page, state = 'done') {
  await press(page, 'train');
  await reaches(page, state);
}

/** The finding of the runs that have just been trained. */
export async function concluded(page) {
  await expect(page.getByTestId('conclusion')).toHaveAttribute('data-state', 'reached', { timeout: 60_000 });
  return page.locator('.finding').textContent();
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

/** What a card's charts were given to draw, by the name of each series. */
export const series = (page, title) =>
  saved(page, card(page, title).getByRole('button', { name: /^CSV/ })).then((file) => {
    const found = {};
    for (const [, name, x, y] of file.toString().matchAll(/^"([^"]*)",([^,\r]+),([^",\r]+)/gm)) {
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

/** The Lab's JSON, which is folded away until it is asked for. */
export async function editor(page) {
  const field = page.getByLabel('The recipe, as JSON');
  await field.evaluate((element) => element.closest('details').setAttribute('open', ''));
  return field;
}

/** Fills in the Lab's sweep. An axis is the name of a setting and its values. */
export async function sweep(page, { first, second, seeds, measure }) {
  await page.locator('.sweep').evaluate((part) => part.setAttribute('open', ''));
  for (const [end, axis] of Object.entries({ '': first, 2: second })) {
    if (!axis) continue;
    await page.locator(`[name=sweep${end}]`).selectOption({ label: axis[0] });
    const chips = page.getByRole('group', { name: end ? 'Its values' : 'Values', exact: true });
    if (Array.isArray(axis[1])) {
      for (const word of axis[1]) await chips.getByLabel(word, { exact: true }).check();
      for (const word of await chips.locator('label').allTextContents())
        await chips.getByLabel(word, { exact: true }).setChecked(axis[1].includes(word));
    } else {
      await page.locator(`[name=values${end}]`).fill(axis[1]);
      await page.locator(`[name=values${end}]`).blur();
    }
  }
  if (seeds) await page.locator('[name=seeds]').selectOption(`${seeds}`);
  if (measure) await page.locator('[name=measure]').selectOption(measure);
}

/** The rows of a card's CSV, each by its headings. */
export async function csvOf(page, title) {
  const file = await saved(page, card(page, title).getByRole('button', { name: /^CSV/ }));
  const cells = (line) =>
    [...`,${line}`.matchAll(/,(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(([, text, number]) =>
      text === undefined ? Number(number) : text.replaceAll('""', '"'),
    );
  const [headings, ...rows] = file.toString().trim().split('\r\n').map(cells);
  return rows.map((row) => Object.fromEntries(headings.map((heading, at) => [heading, row[at]])));
}
