// The views that train, by the names of their rows, and how a benchmark opens one.
import { readPreset } from '../js/api/node/presets.js';
import { CHAPTERS } from '../www/lessons/contents.js';

/** @import { Page } from '@playwright/test' */

export const VIEWPORT = { width: 1440, height: 900 };

/** @param {unknown} recipe */
export const labView = (recipe) => `lab?recipe=${encodeURIComponent(JSON.stringify(recipe))}`;

/** @type {Record<string, string>} */
export const VIEWS = {
  front: '',
  ...Object.fromEntries(CHAPTERS.flatMap(({ lessons }) => lessons.map(({ id }) => [id, id]))),
  'stack-quick': 'stack?preset=quick',
  'table-fast': 'table?run=fast',
  ...Object.fromEntries(
    ['diffusion', 'vae', 'inpainting'].map((name) => [`lab-${name}`, labView(JSON.parse(readPreset(name)))]),
  ),
};

/** @param {Page} page @param {string} state */
export const reaches = (page, state) =>
  page.waitForSelector(`[data-testid=status][data-state=${state}]`, { timeout: 600_000 });

/** Opens a view in a browser that claims this many `cores`. @param {Page} page @param {string} url @param {string} view @param {number} cores */
export async function visit(page, url, view, cores) {
  await page.addInitScript(
    (value) => Object.defineProperty(navigator, 'hardwareConcurrency', { value }),
    cores,
  );
  await page.goto(`${url}#/${view}`);
  await reaches(page, 'ready');
}
