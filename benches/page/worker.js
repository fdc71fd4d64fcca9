// One library at one job. Each has a worker of its own, so that none inherits another's heap.
import { expose } from 'comlink';
import { loadImages } from './images.js';

/** @import { Job } from '../jobs.js' */
/**
 * @typedef {() => Promise<{ images: number, loss: number }>} Work trains, and gives the last batch's loss
 * @typedef {{ threads: number, backend: string }} Setup what a library really runs on
 * @typedef {object} Library
 * @property {(threads: number) => Promise<Setup>} load
 * @property {(job: Job) => { step: Work, slice?: Work }} trainer `step` is one update, `slice` any number
 */

const CHECKED_STEPS = 10;

/** @satisfies {Record<string, () => Promise<Library>>} */
const LIBRARIES = {
  ours: () => import('./libraries/ours.js'),
  jax: () => import('./libraries/jax.js'),
  tfjs: () => import('./libraries/tfjs.js'),
};

/** @type {Library} */
let library;
/** @type {Work} */
let work;

const contestant = {
  /** @param {keyof typeof LIBRARIES} name @param {number} threads @param {Job['images']} images */
  async load(name, threads, images) {
    // Without these two, no library can start any threads.
    if (threads === 1) {
      Reflect.deleteProperty(self, 'Worker');
      Reflect.deleteProperty(self, 'SharedArrayBuffer');
    }
    const inkShare = await loadImages(images);
    library = await LIBRARIES[name]();
    return { setup: await library.load(threads), inkShare };
  },

  /** The first losses from the shared starting weights. Timing goes on from there. @param {Job} job */
  async start(job) {
    const { step, slice = step } = library.trainer(job);
    work = slice;
    const losses = [];
    while (losses.length < CHECKED_STEPS) losses.push((await step()).loss);
    return losses;
  },

  /** Trains for at least this long, and returns images a second by the wall clock. @param {number} seconds */
  async time(seconds) {
    const start = performance.now();
    let [total, elapsed] = [0, 0];
    while (elapsed < seconds) {
      const { images, loss } = await work();
      if (!Number.isFinite(loss)) throw new Error(`The loss became ${loss} during timing.`);
      total += images;
      elapsed = (performance.now() - start) / 1000;
    }
    return total / elapsed;
  },
};

/** @typedef {typeof contestant} Api */
/** @typedef {keyof typeof LIBRARIES} LibraryName */

expose(contestant);
