import { loadEngine } from '../../../js/engine/load.js';
import { startHelper } from '../../../js/engine/start-helper.js';
import { recipeOf } from '../../jobs.js';
import { read } from '../files.js';
import { shard } from '../images.js';

/** @import { Job } from '../../jobs.js' */
/** @import { Library } from '../worker.js' */

/** The engine is driven in slices, as on the page. */
const SLICE_MS = 20;

// On one thread the benchmark has taken `Worker` away, and the build is that of a page without isolation.
const { engine, build, useThreads } = await loadEngine(read, 'Worker' in self ? startHelper : undefined);
const dataset = new engine.Dataset();
dataset.add(...shard);

/** @param {Job} job */
export const newRun = (job) => new engine.Run(JSON.stringify(recipeOf(job)), dataset);

/** @type {Library['load']} */
export const load = async (threads) => ({ threads: await useThreads(threads), backend: `${build} build` });

/** @type {Library['trainer']} */
export function trainer(job) {
  const run = newRun(job);
  let examples = 0;
  /** Finishes an update, so that no part of a large batch goes uncounted. */
  async function step() {
    run.advance(Infinity, run.report().progress.updates + 1);
    const { progress } = run.report();
    if (progress.state !== 'training') throw new Error(progress.failure ?? `The run is ${progress.state}.`);
    const images = progress.examples - examples;
    examples = progress.examples;
    return { images, loss: progress.loss ?? Number.NaN };
  }
  function slice() {
    run.advance(SLICE_MS);
    return step();
  }
  return { step, slice };
}
