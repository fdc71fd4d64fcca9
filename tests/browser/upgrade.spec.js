// Storage as release 0.1.0 left it, opened by this one, and this one's giving way to the next.
import { readFileSync } from 'node:fs';
import { ENDLESS, expect, labHash, open, press, reaches, test, train } from './helpers.js';
import { rows, stepAndStore, update } from './stored.js';

const fixture = (name) => readFileSync(`tests/fixtures/${name}`);
const RUN = JSON.parse(fixture('saved-run-1.json'));
const ENTRY = JSON.parse(fixture('notebook-1.json'));
const SET = JSON.parse(fixture('own-data-1/stored.json'));

/** A tab that fills both databases as that release did, and like it keeps them open, whoever asks. */
async function oldTab(context, runs = [RUN]) {
  const tab = await context.newPage();
  await tab.route('**/old', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await tab.goto('./old');
  await tab.evaluate(
    async ([runs, checkpoint, { summary, packed }]) => {
      const blob = (text) => new Blob([Uint8Array.from(atob(text), (char) => char.charCodeAt(0))]);
      const create = (name, fill) =>
        new Promise((resolve) => {
          const request = indexedDB.open(name, 1);
          request.onupgradeneeded = () => fill(request.result);
          request.onsuccess = () => resolve(request.result);
        });
      self.held = await Promise.all([
        create('sdae-lab-runs', (base) => {
          const [list, files] = [
            base.createObjectStore('runs', { keyPath: 'id' }),
            base.createObjectStore('files'),
          ];
          for (const run of runs) {
            list.put(run);
            files.put(blob(checkpoint), run.id);
          }
        }),
        create('sdae-lab-data', (base) =>
          base
            .createObjectStore('sets', { keyPath: 'summary.fingerprint' })
            .put({ name: 'old.csv', summary, file: blob(packed) }),
        ),
      ]);
    },
    [runs, fixture('saved-run-1.safetensors').toString('base64'), SET],
  );
  return tab;
}

test('its run reopens, and its data set trains', async ({ page, context }) => {
  await (await oldTab(context)).close();
  await open(page, RUN.address, 'paused');
  expect(await update(page)).toBe(2);
  await expect(rows(page).getByLabel('Name')).toHaveValue('Run 1: 4 units');
  await train(page);
  await open(page, `#/backprop?data=${SET.summary.fingerprint}`);
  await expect(page.getByTestId('data-in-use')).toContainText('Your data: old.csv');
  await train(page);
});

test('the runs of its sweep become one entry', async ({ page, context }) => {
  const runs = ENTRY.runs.map(({ recipe }, id) => ({ ...RUN, id: `${id}`, recipe, address: ENTRY.address }));
  await (await oldTab(context, runs)).close();
  await open(page, labHash(ENDLESS));
  await expect(page.getByTestId('sweep').getByLabel('Name')).toHaveValue('Sweep 1: Layer 1 units');
  await expect(page.getByTestId('sweep')).toContainText('0 of 2 runs');
});

test('a notebook of format 1 keeps its names, and its sweep goes on', async ({ page, context }) => {
  const tab = await oldTab(context);
  await tab.evaluate(
    (entry) =>
      new Promise((onsuccess) => {
        const request = Object.assign(indexedDB.open('sdae-lab-notebook', 1), { onsuccess });
        request.onupgradeneeded = () =>
          request.result.createObjectStore('entries', { keyPath: 'id' }).put(entry);
      }),
    ENTRY,
  );
  await tab.close();
  await open(page, ENTRY.address, 'paused');
  await train(page);
  await expect(page.getByTestId('sweep').getByLabel('Name')).toHaveValue('Week 3');
  await expect(rows(page)).toHaveCount(2);
  await expect(rows(page).first().getByLabel('Name')).toHaveValue('The small one');
});

test('while its tab holds the database, the page says so and trains; afterwards nothing is missing', async ({
  page,
  context,
}) => {
  const [old, other] = [await oldTab(context), await context.newPage()];
  await open(page, RUN.address);
  await expect(page.getByTestId('storage')).toContainText('earlier release');
  await open(other, labHash(ENDLESS));
  await expect(other.getByTestId('storage')).toContainText('earlier release');
  await press(other, 'step');
  await reaches(other, 'paused');
  await old.close();
  await reaches(page, 'paused');
  await expect(page.getByTestId('storage')).toHaveCount(0);
  await expect(rows(other)).toHaveCount(2);
});

test('a later release is not kept waiting, and this tab says why it stores no more', async ({ page }) => {
  await open(page, labHash(ENDLESS));
  await stepAndStore(page, 1);
  await page.evaluate(() =>
    Promise.all(
      ['sdae-lab-runs', 'sdae-lab-data'].map(
        (name) =>
          new Promise((resolve) => {
            indexedDB.open(name, 99).onsuccess = resolve;
          }),
      ),
    ),
  );
  await press(page, 'step');
  await expect(page.getByTestId('storage')).toContainText('newer release');
});
