// Saved runs, as the tests see them.
import { expect, press, saved } from './helpers.js';

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const model = (page) => saved(page, button(page, 'Save model'));
export const rows = (page) => page.getByTestId('run');
export async function lessonRows(page) {
  await page.getByTestId('lesson-runs').evaluate((list) => list.setAttribute('open', ''));
  return page.getByTestId('lesson-runs').locator('li');
}
export const update = async (page) =>
  Number((await page.getByTestId('status').textContent()).match(/update ([\d,]+)/)[1].replace(/,/g, ''));

/** The updates of each stored run, read as another program would. */
export const stored = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open('sdae-lab-runs').onsuccess = ({ target: { result } }) => {
          result.transaction('runs').objectStore('runs').getAll().onsuccess = ({ target }) =>
            resolve(target.result.map(({ progress }) => progress.updates));
          result.close();
        };
      }),
  );

export async function stepAndStore(page, steps, total = steps) {
  for (let step = 0; step < steps; step++) await press(page, 'step');
  await expect.poll(() => stored(page)).toContain(total);
}

export const openFile = (page, buffer, name = 'model.safetensors') =>
  page.getByTestId('open-model').setInputFiles({ name, mimeType: 'application/octet-stream', buffer });
