import { loadEngine } from '../../../www/engine/load.js';
import { startHelper } from '../../../www/engine/start-helper.js';
import { IMAGES, RATE } from '../../jobs.js';
import { files, read } from '../mnist.js';

/** @import { Job } from '../../jobs.js' */
/** @import { Library } from '../worker.js' */

/** The engine is driven in slices, as on the page. */
const SLICE_MS = 20;

// On one thread the benchmark has taken `Worker` away, and the build is that of a page without isolation.
const { engine, build, useThreads } = await loadEngine(read, 'Worker' in self ? startHelper : undefined);
const dataset = new engine.Dataset();
dataset.add(new Uint8Array(files.images), new Uint8Array(files.labels));

/** A run too long to reach its one measurement on test images. @param {Job} job */
export function newRun({ kind, units, batch, mask }) {
  const corruption = mask > 0 ? { kind: 'mask', level: mask } : undefined;
  const recipe = {
    seed: 1,
    data: { train: IMAGES, shuffle: false, whole_batches: true },
    layers: units.map((units) => ({ units, corruption })),
    init: kind === 'finetune' ? { head: 'random' } : undefined,
    [kind === 'tied' ? 'pretrain' : 'finetune']: { epochs: 10_000, batch, rate: RATE },
    measure: { times: 1 },
  };
  return new engine.Run(JSON.stringify(recipe), dataset);
}

/** @type {Library['load']} */
export const load = async (threads) => ({ threads: await useThreads(threads), backend: `${build} build` });

/** @type {Library['trainer']} */
export function trainer(job) {
  const run = newRun(job);
  let { progress } = run.report();
  /** @param {number} milliseconds @param {number} [updates] */
  async function advance(milliseconds, updates) {
    const before = progress.examples;
    run.advance(milliseconds, updates);
    ({ progress } = run.report());
    if (progress.state !== 'training') throw new Error(progress.failure ?? `The run is ${progress.state}.`);
    return { images: progress.examples - before, loss: progress.loss ?? Number.NaN };
  }
  return { step: () => advance(Infinity, progress.updates + 1), slice: () => advance(SLICE_MS) };
}
