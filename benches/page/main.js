// The page: starts workers, and passes Node's calls on to them.
import { wrap } from 'comlink';
import { gflops } from './gflops.js';

/** @typedef {{ library: import('./worker.js').Api, feature: import('./feature-worker.js').Api }} Workers */

const STARTERS = {
  library: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
  feature: () => new Worker(new URL('./feature-worker.js', import.meta.url), { type: 'module' }),
};

/** @type {{ worker: Worker, api: any }[]} */
const opened = [];

const bench = {
  gflops,
  /** @param {keyof Workers} kind */
  open(kind) {
    const worker = STARTERS[kind]();
    return opened.push({ worker, api: wrap(worker) }) - 1;
  },
  /** @param {number} id @param {string} method @param {unknown[]} args */
  ask: (id, method, args) => opened[id].api[method](...args),
  /** @param {number} id */
  close: (id) => opened[id].worker.terminate(),
};

/** @typedef {typeof bench} Bench */
Object.assign(self, { bench });
