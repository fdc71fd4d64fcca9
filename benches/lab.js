// The built page as a contestant: the Lab trains a job, with its pictures on screen and its checkpoints on.
import { serve } from '../js/cli/serve.js';
import { fromRoot } from '../scripts/shell.js';
import { settle } from './cpu.js';
import { recipeOf } from './jobs.js';
import { labView, reaches, visit } from './views.js';

/** @import { Browser } from '@playwright/test' */
/** @import { RunReport } from '../js/engine/driven-run.js' */

/** Tall enough for every picture at once. */
const VIEWPORT = { width: 1440, height: 2000 };
/** More than the rounds get through, but few enough for the loss curve to gain points during them. */
const EPOCHS = 200;

/** Runs before the page's own scripts, and repeats its workers' reports as events. */
function listenIn() {
  globalThis.Worker = class extends Worker {
    /** @param {ConstructorParameters<typeof Worker>} args */
    constructor(...args) {
      super(...args);
      this.addEventListener('message', ({ data }) => {
        const detail = data?.notice?.report;
        if (detail) dispatchEvent(new CustomEvent('run-report', { detail }));
      });
    }
  };
}

/**
 * In the page: presses Train, and Pause at the first report after `seconds`. The clock starts at the press, since
 * the report that answers it waits behind a redraw, and would make the round seem shorter.
 * @param {number} seconds
 * @returns {Promise<{ imagesASecond: number, threads: number }>}
 */
const round = (seconds) =>
  new Promise((resolve, reject) => {
    /** @param {string} id */
    const press = (id) => /** @type {HTMLElement} */ (document.querySelector(`[data-testid=${id}]`)).click();
    const start = performance.now();
    /** @type {number | undefined} */
    let before;
    addEventListener('run-report', function take(event) {
      const { progress, threads } = /** @type {CustomEvent<RunReport>} */ (event).detail;
      const elapsed = (performance.now() - start) / 1000;
      before ??= progress.examples;
      if (progress.state !== 'training')
        reject(new Error(progress.failure ?? `The run is ${progress.state}.`));
      if (elapsed < seconds || progress.examples === before) return;
      removeEventListener('run-report', take);
      press('pause');
      resolve({ imagesASecond: (progress.examples - before) / elapsed, threads });
    });
    press('train');
  });

/**
 * @param {Browser} browser
 * @param {import('./jobs.js').Job} job
 * @param {number} cores
 * @returns {Promise<import('./measure.js').Contestant>}
 */
export async function openLab(browser, job, cores) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  const server = await serve({ root: fromRoot('dist'), port: 0 });
  page.on('close', server.close);
  await page.addInitScript(listenIn);
  await visit(page, server.url, labView(recipeOf(job, EPOCHS)), cores);
  const setup = { threads: 0, backend: 'live views' };
  return {
    setup,
    async time(seconds) {
      const { imagesASecond, threads } = await page.evaluate(round, seconds);
      setup.threads = threads;
      await reaches(page, 'paused');
      await settle(browser);
      return imagesASecond;
    },
    close: () => page.context().close(),
  };
}
