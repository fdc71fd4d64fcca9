// Threads in the page: the same bits, shared cores, and a way back when they cannot be had.
import { expect, labHash, open, saved, test, train, visit } from './helpers.js';

const WIDE = {
  data: { train: 1500 },
  layers: [{ units: 333, corruption: { level: 0.2 } }],
  pretrain: { epochs: 3 },
  finetune: { epochs: 3, batch: 64, optimizer: 'adam' },
  measure: { times: 1 },
};

const withCores = (page, cores) =>
  page.addInitScript((value) => Object.defineProperty(navigator, 'hardwareConcurrency', { value }), cores);

/** Changes the start of the training worker's script. */
const inWorker = (page, code) =>
  page.context().route(/\/worker-[^/]*\.js$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${code};${await response.text()}` });
  });

const REFUSE_MEMORY = 'WebAssembly.Memory = function () { throw new RangeError("out of memory") }';
const REFUSE_WORKERS = 'self.Worker = function () { throw new Error("no workers") }';

test('every number of threads gives the same model, as do browsers that refuse them', async ({ browser }) => {
  const files = [];
  for (const [cores, refusal, words] of [
    [1, '', '1 thread · relaxed-threads build'],
    [3, '', '[23] threads · relaxed-threads build'],
    [3, REFUSE_MEMORY, '1 thread · relaxed build'],
    [3, REFUSE_WORKERS, '1 thread · relaxed-threads build'],
  ]) {
    const page = await browser.newPage({ serviceWorkers: 'block' });
    await withCores(page, cores);
    await inWorker(page, refusal);
    await open(page, labHash(WIDE));
    await train(page);
    await expect(page.getByTestId('speed')).toHaveText(new RegExp(`^[\\d,]+ images/s · ${words}$`));
    files.push(await saved(page, page.getByRole('button', { name: 'Save model' })));
    await page.close();
  }
  expect(files.map((file) => file.equals(files[0]))).toEqual([true, true, true, true]);
});

test('runs side by side divide the cores, and one that trains alone gets them all', async ({ page }) => {
  await withCores(page, 5);
  await page.addInitScript(() => {
    self.granted = new Map();
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.path?.[0] === 'useThreads') self.granted.set(this, message.argumentList[0].value);
      return postMessage.call(this, message, ...rest);
    };
  });
  const granted = () => page.evaluate(() => [...self.granted.values()].sort());
  await open(page, '#/filters');
  await train(page, 'training');
  await expect.poll(granted).toEqual([2, 3]);
  await visit(page, 'stack');
  await train(page, 'training');
  await expect.poll(async () => (await granted()).filter((threads) => threads > 1)).toEqual([5]);
});
