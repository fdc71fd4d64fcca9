// Carries the benchmark out in the browser.
import { cpus } from 'node:os';
import { checkLosses } from './agreement.js';
import { withPage } from './browser.js';
import { LOOPS } from './ceiling.js';
import { JOBS } from './jobs.js';
import { summarise } from './report.js';

/** @import { LibraryName } from './page/worker.js' */

/**
 * @param {{ rows: string[], libraries: LibraryName[], allCores: boolean, seconds: number, rounds: number }} options
 * @returns {Promise<import('./report.js').Report>}
 */
export const measure = ({ rows, libraries, allCores, seconds, rounds }) =>
  withPage(async (page, version) => {
    /** @type {import('@playwright/test').JSHandle<import('./page/contest.js').Bench>} */
    const bench = await page.evaluateHandle('bench');
    const cores = await page.evaluate(() => navigator.hardwareConcurrency);
    const inkShare = await bench.evaluate((bench) => bench.inkShare());
    const contests = [];
    let ceiling = 0;
    for (const threads of new Set([1, allCores ? cores : 1])) {
      for (const id of rows) {
        console.error(`Timing ${id} on ${threads} of ${cores} cores.`);
        const job = JOBS[id];
        const entrants = libraries.map((library) => ({ library, threads }));
        const options = { job, entrants, seconds, rounds };
        const results = await bench.evaluate((bench, options) => bench.contest(options), options);
        checkLosses(id, results);
        contests.push({ id, job, threads, results });
        for (const loop of LOOPS) {
          ceiling = Math.max(ceiling, await bench.evaluate((bench, loop) => bench.gflops(loop), loop));
        }
      }
    }
    const machine = { cpu: cpus()[0].model.trim(), cores, browser: `Chromium ${version}` };
    const summaries = contests.map((contest) => summarise(contest, { ceiling, inkShare }));
    return { ...machine, seconds, rounds, ceiling, rows: summaries };
  });
