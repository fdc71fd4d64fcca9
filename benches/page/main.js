// The page: runs the contestants of one job in turn, never two at once.
import { wrap } from 'comlink';
import { gflops } from './gflops.js';
import { inkShare } from './mnist.js';

/** @import { Job } from '../jobs.js' */
/** @import { Contestant, LibraryName, Setup } from './worker.js' */
/**
 * @typedef {{ library: LibraryName, threads: number }} Entrant `threads` is how many it may use
 * @typedef {object} Outcome
 * @property {Setup} setup
 * @property {number[]} unmaskedLosses
 * @property {number[]} losses of the job as it is timed
 * @property {number[]} rounds images a second in each
 * @typedef {Entrant & Outcome} Result
 */

/**
 * @param {{ job: Job, entrants: Entrant[], seconds: number, rounds: number }} options
 * @returns {Promise<Result[]>}
 */
async function contest({ job, entrants, seconds, rounds }) {
  const field = [];
  for (const entrant of entrants) {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    const contestant = /** @type {typeof wrap<Contestant>} */ (wrap)(worker);
    const setup = await contestant.load(entrant.library, entrant.threads);
    const unmaskedLosses = await contestant.start({ ...job, mask: 0 });
    const losses = job.mask > 0 ? await contestant.start(job) : unmaskedLosses;
    // A round to warm up, in which the browser optimises the hot code.
    await contestant.time(seconds);
    /** @type {Result} */
    const result = { ...entrant, setup, unmaskedLosses, losses, rounds: [] };
    field.push({ worker, contestant, result });
  }
  for (let round = 0; round < rounds; round++) {
    for (const { contestant, result } of field) result.rounds.push(await contestant.time(seconds));
  }
  for (const { worker } of field) worker.terminate();
  return field.map(({ result }) => result);
}

const bench = { contest, inkShare, gflops };
/** @typedef {typeof bench} Bench */
Object.assign(self, { bench });
