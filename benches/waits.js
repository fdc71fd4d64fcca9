// Times what a visitor waits for, on the built page in Chromium.
import { availableParallelism } from 'node:os';
import { readPreset } from '../js/api/node/presets.js';
import { fromRoot } from '../scripts/shell.js';
import { withSiteInBrowser } from '../scripts/site-in-browser.js';
import { cpuTime, settle } from './cpu.js';
import { claimed, median, percent, printRows, threadCount, whole } from './figures.js';
import { recipeOf, TARGETS } from './jobs.js';
import { measure } from './measure.js';
import { labView, reaches, VIEWPORT, VIEWS, visit } from './views.js';

/** @import { Browser, Page } from '@playwright/test' */
/** @typedef {(page: Page, browser: Browser) => Promise<string>} Wait */

const LARGEST = {
  data: { train: 10_000 },
  layers: [{ units: 4000 }, { units: 5400 }],
  finetune: { batch: 128, optimizer: 'adam' },
};
const ADAM = {
  data: { train: 10_000 },
  layers: [{ units: 1000 }],
  finetune: { epochs: 30, batch: 20, optimizer: 'adam' },
  measure: { times: 1 },
};

/** @param {number[]} times */
const spread = (times) => `median ${median(times).toFixed(1)} ms, worst ${Math.max(...times).toFixed(0)} ms`;

/** Milliseconds from clicking a button until `selector` matches, by the page's own clock.
 * @param {Page} page @param {string} button @param {string} selector @returns {Promise<number>} */
const clickAndWait = (page, button, selector) =>
  page.locator(button).evaluate(
    (element, selector) =>
      new Promise((resolve) => {
        const start = performance.now();
        const observer = new MutationObserver(() => {
          if (!document.querySelector(selector)) return;
          observer.disconnect();
          resolve(performance.now() - start);
        });
        observer.observe(document.body, { attributes: true, childList: true, subtree: true });
        /** @type {HTMLElement} */ (element).click();
      }),
    selector,
  );

/** @param {Page} page */
async function lesson(page) {
  const tasks = await page.evaluateHandle(() => {
    const lengths = [0];
    new PerformanceObserver((list) =>
      lengths.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({ type: 'longtask' });
    return lengths;
  });
  const time = await clickAndWait(page, '[data-testid=train]', '[data-testid=status][data-state=done]');
  const [error] = await page.getByTestId('test-error').allTextContents();
  const longest = Math.max(...(await tasks.jsonValue()));
  return `${(time / 1000).toFixed(1)} s${error ? `, ${error}` : ''}, ${longest ? `a main-thread task of ${longest} ms` : 'no main-thread task over 50 ms'}`;
}

/** The Pre-training lesson, once its stacks have been trained. @type {Wait} */
async function otherLabels(page) {
  await lesson(page);
  await page.getByRole('slider').press('ArrowLeft');
  await reaches(page, 'ready');
  return lesson(page);
}

/** Of an autoencoder's code size, judged by a probe. @param {number} seeds */
const sweepView = (seeds) =>
  `${labView(JSON.parse(readPreset('linear-autoencoder')))}&sweep=layers.0.units&values=2 8 32&seeds=${seeds}&measure=probe`;

/** From each pointer event of a stroke to the change of the probabilities on the page. @param {Page} page */
async function scribble(page) {
  const times = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const times = [];
    let moved = 0;
    addEventListener('pointermove', ({ timeStamp }) => (moved ||= timeStamp), true);
    new MutationObserver(() => {
      if (moved) times.push(performance.now() - moved);
      moved = 0;
    }).observe(/** @type {Element} */ (document.querySelector('.bars')), { attributes: true, subtree: true });
    return times;
  });
  const { x = 0, y = 0, width = 0 } = (await page.getByTestId('pad').boundingBox()) ?? {};
  await page.mouse.move(x + width / 2, y + width / 2);
  await page.mouse.down();
  for (let step = 1; step <= 60; step++) {
    await page.mouse.move(
      x + width * (0.5 + (step / 150) * Math.sin(step / 5)),
      y + width * (0.5 + (step / 150) * Math.cos(step / 5)),
    );
    await page.waitForTimeout(30);
  }
  await page.mouse.up();
  return spread((await times.jsonValue()).slice(1));
}

/** The pad, read by the stack while another run trains. @type {Wait} */
async function padBesideTraining(page) {
  await page.getByTestId('train').click();
  await page.getByText('Fine-tuning, epoch').waitFor({ timeout: 60_000 });
  await page.getByRole('link', { name: 'Let this network read' }).click();
  await page.getByTestId('pad').waitFor();
  await page.getByTestId('train').click();
  await page.getByRole('radio', { name: 'Stacking' }).check();
  await page.evaluate(() => scrollTo(0, 0));
  return scribble(page);
}

/** With the loading of its data. @type {Wait} */
async function correction(page) {
  await scribble(page);
  return `${((await clickAndWait(page, '[aria-label="That was a 6"]', '[data-testid=tuning][data-state=done]')) / 1000).toFixed(1)} s`;
}

/** Of 25 million weights under Adam. @type {Wait} */
async function pausing(page) {
  const times = [];
  for (let round = 0; round < 11; round++) {
    await page.getByTestId('train').click();
    await page.waitForTimeout(round === 0 ? 3000 : 300 + 37 * round);
    times.push(
      await clickAndWait(page, '[data-testid=pause]', '[data-testid=status]:not([data-state=training])'),
    );
  }
  return spread(times);
}

/** Denormals would make the late epochs slower. @type {Wait} */
async function adamEarlyAndLate(page) {
  await page.getByTestId('train').click();
  const marks = [];
  for (const epoch of [1, 9, 20, 28]) {
    const isPast = (/** @type {number} */ epoch) =>
      Number(document.querySelector('.status')?.textContent?.match(/epoch ([\d.]+)/)?.[1]) >= epoch;
    await page.waitForFunction(isPast, epoch, { polling: 20, timeout: 60_000 });
    marks.push(
      await page.evaluate(() => [
        performance.now(),
        Number(document.querySelector('.status')?.textContent?.match(/epoch ([\d.]+)/)?.[1]),
      ]),
    );
  }
  const pace = (/** @type {number[]} */ [then, from], /** @type {number[]} */ [now, to]) =>
    Math.round((now - then) / (to - from));
  return `${pace(marks[0], marks[1])} ms and ${pace(marks[2], marks[3])} ms an epoch`;
}

/** Helper threads should sleep while a run is paused. @type {Wait} */
async function cpuInThreeSeconds(page, browser) {
  await page.getByTestId('train').click();
  const training = await cpuTime(browser, 3000);
  await page.getByTestId('pause').click();
  await reaches(page, 'paused');
  await settle(browser);
  return `${await cpuTime(browser, 3000)} ms paused, ${whole(training)} ms training`;
}

/** Unlike the short rounds beside the peers, this has pictures and checkpoints at their own pace. @param {string} id @param {number} threads */
async function liveViews(id, threads) {
  const { rows } = await measure({
    browser: 'chromium',
    rows: [id],
    libraries: ['page', 'ours'],
    threads: [threads],
    seconds: 12,
    rounds: 3,
  });
  const [{ libraries, pageToEngine = Number.NaN }] = rows;
  const [page, engine] = libraries.map(({ imagesASecond }) => whole(imagesASecond));
  return `${page} images a second in runs of 12 s on ${threadCount(threads)}, and ${engine} for the engine alone: live views cost ${percent(1 - pageToEngine)}`;
}

/** In a new browser, so that no run of an earlier wait is reopened. @param {string} view @param {Wait} wait */
const at = (view, wait) => (/** @type {number} */ cores) =>
  withSiteInBrowser(fromRoot('dist'), async (browser, url) => {
    const page = await browser.newPage({ viewport: VIEWPORT });
    await visit(page, url, view, cores);
    return wait(page, browser);
  });

/** @type {Record<string, (cores: number) => Promise<string>>} */
const WAITS = {
  ...Object.fromEntries(Object.entries(VIEWS).map(([name, view]) => [name, at(view, lesson)])),
  'pretraining-other-labels': at('pretraining', otherLabels),
  'sweep-of-3': at(sweepView(1), lesson),
  'sweep-of-30': at(sweepView(10), lesson),
  pad: at('draw', scribble),
  'pad-beside-training': at('stack', padBesideTraining),
  correction: at('draw', correction),
  pause: at(labView(LARGEST), pausing),
  'adam-epochs': at(labView(ADAM), adamEarlyAndLate),
  'cpu-in-3-s': at(labView(recipeOf(TARGETS['tied-128'])), cpuInThreeSeconds),
  'live-views-tied-20': (cores) => liveViews('tied-20', cores),
  'live-views-finetune-128': (cores) => liveViews('finetune-128', cores),
};
export const ROWS = Object.keys(WAITS);

/** @param {import('./flags.js').Options} options */
export const run = ({ rows = ROWS, cores = [availableParallelism()] }) =>
  printRows(['what', ...cores.map(claimed)], rows, (row, column) => WAITS[row](cores[column]));
