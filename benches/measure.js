// Runs the contestants of each job in turn, never two at once.
import { checkLosses } from './agreement.js';
import { withBench } from './browser.js';
import { LOOPS } from './ceiling.js';
import { settle } from './cpu.js';
import { JOBS } from './jobs.js';
import { openLab } from './lab.js';
import { summarise } from './report.js';

/** @import { Bench } from './browser.js' */
/** @import { Job } from './jobs.js' */
/** @import { LibraryName, Setup } from './page/worker.js' */
/**
 * @typedef {object} Contestant
 * @property {Setup} setup
 * @property {{ clean: number[], noisy: number[] }} [losses] of the first steps, without and with the job's noise
 * @property {number} [inkShare]
 * @property {(seconds: number) => Promise<number>} time images a second
 * @property {() => Promise<void>} close
 * @typedef {Contestant & { library: Name, threads: number, rounds: number[] }} Entrant `threads` is how many it may use
 * @typedef {LibraryName | 'page'} Name
 * @typedef {{ browser: string, rows: string[], libraries: Name[], threads: (number | 'all')[], seconds: number, rounds: number }} Options
 */

/** @param {Bench} bench @param {Name} library @param {Job} job @param {number} threads @returns {Promise<Contestant>} */
async function enter(bench, library, job, threads) {
  if (library === 'page')
    return openLab(/** @type {import('@playwright/test').Browser} */ (bench.chromium), job, threads);
  const { load, start, time, close } = await bench.worker('library');
  const loaded = await load(library, threads, job.images);
  const clean = await start({ ...job, noise: undefined });
  return { ...loaded, losses: { clean, noisy: job.noise ? await start(job) : clean }, time, close };
}

/** Every library at every number of threads shares the same rounds. @param {Bench} bench @param {string} id @param {number[]} threadCounts @param {Options} options */
async function contest(bench, id, threadCounts, { libraries, seconds, rounds }) {
  /** @type {Entrant[]} */
  const entrants = [];
  for (const threads of threadCounts) {
    for (const library of libraries) {
      const contestant = await enter(bench, library, JOBS[id], threads);
      // To warm up, so that the browser optimises the hot code.
      await contestant.time(Math.min(seconds, 1));
      entrants.push({ ...contestant, library, threads, rounds: [] });
    }
  }
  checkLosses(id, JOBS[id].batch, entrants);
  for (let round = 0; round < rounds; round++) {
    for (const entrant of entrants) {
      // A library can leave garbage to collect, which would be charged to the next.
      if (bench.chromium) await settle(bench.chromium);
      entrant.rounds.push(await entrant.time(seconds));
    }
  }
  for (const { close } of entrants) await close();
  return entrants;
}

/** @param {Options} options @returns {Promise<import('./report.js').Report>} */
export const measure = (options) =>
  withBench(options.browser, async (bench) => {
    const { rows, threads, seconds, rounds } = options;
    const threadCounts = [...new Set(threads.map((count) => (count === 'all' ? bench.cores : count)))];
    const contests = [];
    let ceiling = 0;
    for (const id of rows) {
      console.error(`Timing ${id}.`);
      contests.push({ id, entrants: await contest(bench, id, threadCounts, options) });
      for (const loop of LOOPS) ceiling = Math.max(ceiling, await bench.gflops(loop));
    }
    const summaries = contests.flatMap((contest) =>
      threadCounts.map((count) => summarise(contest, count, ceiling)),
    );
    return { machine: bench.machine, seconds, rounds, ceiling, rows: summaries };
  });
