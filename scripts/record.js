// Trains lessons in the built page, and records what they show, into www/results/lessons/. The page opens on that.
// Usage: node scripts/record.js [view ...], where `front` is the front page. Build before it and again after.
import { mkdirSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { CHAPTERS } from '../www/lessons/contents.js';
import { questionOf } from '../www/runs/questions.js';
import { fail, fromRoot } from './shell.js';
import { withSiteInBrowser } from './site-in-browser.js';

/** @import { Page } from '@playwright/test' */
/** @typedef {{ report?: any, asked: { method: string, args: unknown[], value: any }[] }} Overheard */

const FOLDER = fromRoot('www/results/lessons');
const LESSONS = CHAPTERS.flatMap(({ lessons }) => lessons.map(({ id }) => id));
/** The runs whose models are shipped too, so that their figures answer to a touch. @type {Record<string, number[]>} */
const TOUCHABLE = {
  'one-layer': [0],
  bottleneck: [3],
  sparsity: [1],
  gaps: [0, 1],
  anomaly: [0],
  vae: [0, 1],
  diffusion: [0, 1],
};
/** Figures that are shown after this many updates, since a trained network makes no mistake worth following. @type {Record<string, number>} */
const EARLY = { backprop: 30 };
/** What only a conclusion asks, which is recorded as its words. */
const UNSHOWN = ['outcome', 'holeError', 'distance', 'history', 'save'];

/** Runs before the page's own scripts, and overhears its workers. */
function overhear() {
  /** @type {Map<number, Overheard & { ask: (method: string, args: unknown[]) => void }>} */
  const runs = new Map();
  Object.assign(self, { runs });
  globalThis.Worker = class extends Worker {
    /** @param {any} message @param {any} [transfer] */
    postMessage(message, transfer) {
      const {
        call,
        method,
        args: [id, question, args],
      } = message;
      const ask = (/** @type {string} */ name, /** @type {unknown[]} */ given) =>
        this.postMessage({ call: Math.random(), method: 'ask', args: [id, name, given] });
      if (method === 'openRun') runs.set(id, { asked: [], ask });
      const hear = (/** @type {MessageEvent} */ { data }) => {
        const run = runs.get(id);
        if (data.call !== call || !run) return;
        if (method === 'openRun') run.report = data.value;
        if (method === 'ask' && data.value)
          run.asked.push({ method: question, args, value: data.value.value });
      };
      this.addEventListener('message', hear);
      super.postMessage(message, transfer);
    }
  };
}

/** @param {Page} page @param {string} id */
async function finished(page, id) {
  const sign = id ? '[data-testid=conclusion][data-state=reached]' : '[data-testid=status][data-state=done]';
  await page.waitForSelector(sign, { timeout: 600_000 });
  await page.waitForTimeout(1500);
}

/** Gives each choice of how the figure is shown its turn, and leaves them as they were. @param {Page} page */
async function showEveryWay(page) {
  const first = await page.locator('figure input[type=radio]:checked').elementHandles();
  for (const input of [
    ...(await page
      .locator('figure input:is([type=radio], [type=checkbox]):not([name=reader])')
      .elementHandles()),
    ...first,
  ]) {
    await input.click();
    await page.waitForTimeout(500);
  }
}

/** @param {Page} page */
async function thumbnail(page) {
  const picture = (await page.locator('.main .panes').screenshot()).toString('base64');
  const address = await page.evaluate(async (picture) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(picture), (char) => char.charCodeAt(0))]),
    );
    const canvas = Object.assign(document.createElement('canvas'), { width: 440, height: 220 });
    const [pen, scale] = [
      /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d')),
      Math.min(420 / image.width, 200 / image.height),
    ];
    Object.assign(pen, { fillStyle: 'white', imageSmoothingQuality: 'high' }).fillRect(0, 0, 440, 220);
    pen.drawImage(
      image,
      220 - (scale * image.width) / 2,
      110 - (scale * image.height) / 2,
      scale * image.width,
      scale * image.height,
    );
    return canvas.toDataURL('image/webp', 0.75);
  }, picture);
  return Buffer.from(address.split(',')[1], 'base64');
}

/** @param {string} _ @param {any} value */
const withArraysAsText = (_, value) =>
  ArrayBuffer.isView(value)
    ? {
        typedArray: value.constructor.name,
        bytes: Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64'),
      }
    : value;

/** @param {Page} page @returns {Promise<Overheard[]>} */
const heardIn = (page) =>
  page.evaluate(() =>
    [.../** @type {any} */ (self).runs]
      .sort(([a], [b]) => a - b)
      .map(([, { report, asked }]) => ({ report, asked })),
  );

/** The latest trace and flow after some updates. @param {Page} page @param {number} updates */
async function earlyAnswers(page, updates) {
  for (let update = 0; update < updates; update++) await page.getByTestId('step').click();
  await page.getByText(`update ${updates}`).waitFor();
  await page.waitForTimeout(1500);
  const [{ asked }] = await heardIn(page);
  return ['trace', 'flow'].flatMap((wanted) => asked.findLast(({ method }) => method === wanted) ?? []);
}

/** @param {Page} page @param {string} url @param {string} id */
async function record(page, url, id) {
  // An earlier recording must not answer in place of the runs.
  await page.route('**/*.json-*.gz', (route) => route.abort());
  page.on('pageerror', (error) => fail(`${id}: ${error.stack}`));
  await page.addInitScript(overhear);
  await page.goto(`${url}#/${id}`);
  const early = EARLY[id] ? await earlyAnswers(page, EARLY[id]) : [];
  await page.getByTestId('train').click();
  await finished(page, id);
  // Reopened, the runs are asked only what their finished figures show.
  await page.reload();
  await finished(page, id);
  const name = id || 'front';
  if (id === 'draw')
    await page
      .getByRole('button', { name: 'Pick a test digit' })
      .click()
      .then(() => page.waitForTimeout(1500));
  if (id) writeFileSync(`${FOLDER}/${name}.webp`, await thumbnail(page));
  const [finding, caveats] = await page.locator('.conclusion :is(.finding, .caveats)').allTextContents();
  await showEveryWay(page);
  await page.evaluate((touchable) => {
    const runs = [.../** @type {any} */ (self).runs].sort(([a], [b]) => a - b);
    for (const arm of touchable) runs[arm][1].ask('save', [true]);
  }, TOUCHABLE[id] ?? []);
  await page.waitForTimeout(1000);
  const heard = await heardIn(page);
  heard[0].asked.push(...early);

  const runs = heard.map(({ report: { progress, history, training_examples }, asked }, arm) => {
    const answer = (/** @type {string} */ wanted) => asked.findLast(({ method }) => method === wanted)?.value;
    if (TOUCHABLE[id]?.includes(arm)) writeFileSync(`${FOLDER}/${name}-${arm}.safetensors`, answer('save'));
    const isShown = (/** @type {Overheard['asked'][0]} */ { method, value }) =>
      !UNSHOWN.includes(method) && !((value?.images ?? value)?.count > 100);
    const answers = Object.fromEntries(
      asked.filter(isShown).map(({ method, args, value }) => [questionOf(method, args), value]),
    );
    return { outline: answer('outline'), progress, history, trainingExamples: training_examples, answers };
  });
  const file = gzipSync(JSON.stringify({ finding, caveats, runs }, withArraysAsText), { level: 9 });
  writeFileSync(`${FOLDER}/${name}.json.gz`, file);
  console.log(`${name}: ${Math.round(file.length / 1000)} kB. ${finding ?? ''}`);
}

mkdirSync(FOLDER, { recursive: true });
await withSiteInBrowser(fromRoot('dist'), async (browser, url) => {
  for (const name of process.argv[2] ? process.argv.slice(2) : ['front', ...LESSONS]) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, serviceWorkers: 'block' });
    await record(page, url, name === 'front' ? '' : name);
    await page.context().close();
  }
});
