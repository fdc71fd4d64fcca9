// Folders of pictures, names for classes, and Fashion-MNIST.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataFiles, dialReader } from '../../js/api/node/platform.js';
import { readFiles } from '../../js/engine/reading.js';
import fashion from '../../www/data/fashion/set.json' with { type: 'json' };
import { writePictures } from '../support/pictures.js';
import {
  card,
  expect,
  expectAccessible,
  labHash,
  open,
  press,
  reaches,
  test,
  train,
  visit,
} from './helpers.js';

const fingerprint = (page) => page.getByTestId('fingerprint');
const bar = (page) => page.getByTestId('data-in-use');
const inNode = async (path, options) =>
  (await readFiles(dialReader, await dataFiles([path]), { options }, 'read')).summary.fingerprint;

test('a chosen or dropped folder is read as Node reads it, and Back keeps to it', async ({ page }, info) => {
  const folder = writePictures(info.outputPath('shapes'));
  writeFileSync(join(folder, 'ring/torn.png'), 'not a picture');
  await open(page, '#/filters');
  await visit(page, 'data');
  await page.getByTestId('data-folder').setInputFiles(folder);
  await expect(fingerprint(page)).toHaveText(await inNode(folder));
  await expect(page.getByTestId('data-notes')).toContainText(
    '1 picture that is broken, or not PNG or JPEG: shapes/ring/torn.png',
  );
  await page.getByRole('button', { name: 'Cancel' }).click();

  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  await page.getByRole('group', { name: 'Side' }).getByLabel('16').check();
  await expect(fingerprint(page)).toHaveText(await inNode(folder, { side: 16 }));
  await press(page, 'use-data');
  await expect(page).toHaveURL(/data=16x16-3-/);
  await page.goBack();
  await expect(bar(page)).toContainText('Your data: shapes.');
  await expect(page).toHaveURL(/filters\?.*data=16x16-3-/);
});

test('new names are shown and kept, and the run on that data stays', async ({ page }, info) => {
  await open(page, '#/data');
  await page.getByTestId('data-folder').setInputFiles(writePictures(info.outputPath('shapes')));
  await press(page, 'use-data');
  const link = `${labHash({ head: {} })}&data=${await fingerprint(page).textContent()}`;
  await open(page, link);
  await train(page);
  await visit(page, 'data');
  await page.getByRole('button', { name: 'Rename' }).click();
  await page.getByRole('textbox', { name: 'The set' }).fill('Doodles');
  await page.getByLabel('Class ring').fill('swan');
  await page.getByRole('button', { name: 'Save names' }).click();
  await expect(page.getByLabel('Class swan')).toHaveJSProperty(
    'validationMessage',
    'Another class has this name.',
  );
  await page.getByLabel('Class ring').fill('<i>hoop');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save names' }).click();
  await expect(page.getByTestId('data-notes')).toContainText('The classes are <i>hoop, stick, swan.');
  await open(page, link, 'done');
  await page.reload();
  await reaches(page, 'done');
  await expect(bar(page)).toContainText('Doodles');
  await expect(card(page, 'Confusion matrix')).toContainText('<i>hoop');
});

test('Fashion-MNIST and the readers are fetched only when needed, also for a link', async ({
  page,
  context,
}) => {
  const fetched = [];
  context.on('request', (request) => fetched.push(request.url()));
  const count = (pattern) => fetched.filter((url) => pattern.test(url)).length;
  await open(page, '#/lab');
  await reaches(page, 'ready');
  expect(count(/fashion|sdae-readers/)).toBe(0);

  await context.route('**/fashion-t10k-images*', (route) => route.fulfill({ status: 404 }), { times: 1 });
  await visit(page, 'data');
  await reaches(page, 'ready');
  expect(count(/fashion/)).toBe(0);
  await page.getByRole('radio', { name: 'Fashion-MNIST' }).check();
  await page.getByTestId('failure').getByRole('button', { name: 'Retry' }).click();
  await expect(page.getByTestId('data-notes')).toContainText(/Zalando SE.*MIT licence.*Ankle boot/s);
  await page.getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText('fetched when chosen')).toBeVisible();

  await page.goto('about:blank');
  await open(page, `${labHash({ data: { train: 1000 }, head: { epochs: 1 } })}&data=${fashion.fingerprint}`);
  await train(page);
  await expect(bar(page)).toContainText('Fashion-MNIST');
  await expect(card(page, 'Confusion matrix')).toContainText('Sandal');
});
