// One run as the driver holds it: its slices, its reports, and its checkpoints when they are due.
import { Pacer } from './pacer.js';

/** @import { History, Progress, Report, Run } from './wasm/simd/sdae.js' */
/** `isWorking` means towards its end. @typedef {Report & { history?: History, isWorking: boolean }} RunReport */
/** @typedef {{ file: Blob, progress: Progress }} Checkpoint */
/** @typedef {{ report: RunReport } | { checkpoint: Checkpoint }} RunNotice */
/**
 * @typedef {object} Watching
 * @property {number} [reportMs] between reports while it trains
 * @property {boolean} [hasHistory] in each report
 * @property {boolean} [isKept] it sends checkpoints while it trains
 *
 * @typedef {object} Services
 * @property {(notice: RunNotice) => void} notify
 * @property {(slice: import('./turns.js').Job['slice']) => Promise<void>} inTurns resolves when `slice` is over
 */

/** Short enough that a pause or the drawing pad never waits noticeably. */
export const SLICE_MS = 8;
const LEAST_CHECKPOINT_MS = 1500;

/** Checkpoints take 0.5% of the time, or up to 10% where they would otherwise be over 7 s apart. @param {number} cost */
export const secondsBetweenCheckpoints = (cost) => Math.min(cost / 0.005, Math.max(7, cost / 0.1));

/** Reused, because the collector would let tens of megabytes of parts pile up. */
const room = new Uint8Array(2 ** 20);

export class DrivenRun {
  /** The update at which it stops: Infinity for its end, and nothing while it is paused. @type {number | undefined} */
  until;
  #reported = { time: 0, stage: -1 };
  #pacer = new Pacer(LEAST_CHECKPOINT_MS, secondsBetweenCheckpoints);
  /** Checkpoints that are being written. It waits for them, because a step would have to copy all its weights. */
  #writing = 0;
  #watching;
  #services;

  /** @param {Run} run @param {Watching} watching @param {Services} services */
  constructor(run, watching, services) {
    this.run = run;
    this.#watching = watching;
    this.#services = services;
  }

  /** @returns {RunReport} */
  describe() {
    const history = this.#watching.hasHistory ? this.run.history() : undefined;
    return { ...this.run.report(), history, isWorking: this.until === Infinity };
  }

  report() {
    const report = this.describe();
    this.#reported = { time: performance.now(), stage: report.progress.stage };
    this.#services.notify({ report });
  }

  /** @param {number} updates how many more: 0 pauses, and Infinity trains to the end */
  steer(updates) {
    const { progress, seconds } = this.run.report();
    const from = this.until === Infinity ? progress.updates : (this.until ?? progress.updates);
    if (this.until === undefined) this.#pacer.spent(seconds, 0);
    this.until = updates > 0 ? from + updates : undefined;
    this.report();
  }

  /** @type {import('./turns.js').Job['slice']} */
  slice() {
    if (this.#writing > 0) return 'waiting';
    const goesOn = this.run.advance(SLICE_MS, this.until);
    const { progress, seconds } = this.run.report();
    const outcome = goesOn ? 'more' : progress.state === 'waiting' ? 'waiting' : 'over';
    if (outcome === 'over') this.until = undefined;
    const { reportMs = 200, isKept } = this.#watching;
    const { time, stage } = this.#reported;
    if (!goesOn || progress.stage !== stage || performance.now() - time >= reportMs) this.report();
    if (goesOn && isKept && this.#pacer.isDue(seconds))
      this.checkpoint().then((checkpoint) => checkpoint && this.#services.notify({ checkpoint }));
    return outcome;
  }

  /**
   * Written a part at a time, so that questions are still answered promptly. There is none if the weights have blown up.
   * @returns {Promise<Checkpoint | undefined>}
   */
  checkpoint() {
    const start = performance.now();
    const [parts, { progress, seconds }] = [this.run.checkpointParts(), this.run.report()];
    let milliseconds = performance.now() - start;
    this.#pacer.spent(seconds, milliseconds);
    if (!parts) return Promise.resolve(undefined);
    /** @type {Blob[]} */
    const blobs = [];
    this.#writing++;
    const written = this.#services.inTurns(() => {
      const start = performance.now();
      const bytes = /** @type {Uint8Array<ArrayBuffer> | undefined} */ (parts.nextPart(room));
      if (bytes) blobs.push(new Blob([bytes]));
      milliseconds += performance.now() - start;
      if (bytes) return 'more';
      parts.free();
      this.#writing--;
      this.#pacer.spent(seconds, milliseconds);
      return 'over';
    });
    return written.then(() => ({ file: new Blob(blobs), progress }));
  }

  free() {
    this.run.free();
  }
}
