// Threads in the page: the same bits, shared cores, and a way back when they cannot be had.
import { expect, inWorker, labHash, open, saved, test, train, visit, withCores } from './helpers.js';

const WIDE = {
  data: { train: 1500 },
  layers: [{ units: 333, corruption: { level: 0.2 } }],
  pretrain: { epochs: 3 },
  finetune: { epochs: 3, batch: 64, optimizer: 'adam' },
  measure: { times: 1 },
};

const REFUSE_MEMORY = 'WebAssembly.Memory = function () { throw new RangeError("out of memory") }';
const REFUSE_4_GB = `WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(Memory, [size]) { if (size.maximum > 20000) throw new RangeError("out of memory"); return new Memory(size) } })`;
const REFUSE_WORKERS = 'self.Worker = function () { throw new Error("no workers") }';

test('every number of threads gives the same model, as do browsers that refuse them', async ({ browser }) => {
  const files = [];
  for (const [cores, refusal, words] of [
    [1, '', '1 thread · relaxed-threads build'],
    [3, REFUSE_4_GB, '[23] threads · relaxed-threads build'],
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
      if (message.method === 'useThreads') self.granted.set(this, message.args[0]);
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
