// An experiment of so many runs that only a few are in the workers at a time.
import { changed, onChange } from './changes.js';
import { Experiment } from './experiment.js';
import { MAX_WORKERS } from './pool.js';

/** @import { RunSpec } from './experiment.js' */
/** @import { Keeping } from './keeper.js' */
/** @import { Run, RunState } from './run.js' */

/** What runs are chosen by. @type {import('../../js/engine/wasm/simd/sdae.js').Part[]} */
const KEPT_PARTS = ['validation', 'corrupted-validation', 'validation-probe', 'validation-elbo'];

export class Queue extends Experiment {
  #isWanted = false;
  /** @type {Set<Run>} */
  #shelved = new Set();
  #stopListening;

  /** @param {RunSpec[]} specs @param {Keeping} keeping */
  constructor(specs, keeping) {
    super(specs, { isLazy: true, sharesStacks: true, keeping });
    this.#stopListening = onChange(() => this.#advance());
  }

  /** Stored runs are read in their turn. */
  openStored() {}

  /** @param {Run} run */
  #isUnread = (run) => !run.host && !run.isOver && Boolean(run.keeper?.hasPast);

  #advance() {
    for (const run of this.runs.filter((run) => run.isOver && run.isOpen && !run.error)) {
      if (this.#shelved.has(run)) continue;
      this.#shelved.add(run);
      // After a crash it is opened again, and has another turn.
      run.shelve(KEPT_PARTS).catch(() => this.#shelved.delete(run));
    }
    // Whatever one run could not download, the next could not either.
    if (this.canRetry) return;
    const isActive = (/** @type {Run} */ run) => run.isBusy || (run.host && run.state === 'loading');
    const room = Math.max(0, MAX_WORKERS - this.runs.filter(isActive).length);
    const waiting = this.runs.filter((run) =>
      this.#isWanted ? !run.isOver && !isActive(run) : this.#isUnread(run),
    );
    for (const run of waiting.slice(0, room)) {
      run.open(this.#isWanted ? MAX_WORKERS : undefined);
      if (this.#isWanted) run.train();
    }
  }

  /** @returns {RunState} */
  get state() {
    const state = super.state;
    if (this.isOver || this.canRetry) return state;
    if (this.#isWanted) return this.hasStarted ? 'training' : 'loading';
    if (this.runs.some(this.#isUnread)) return 'loading';
    return state === 'ready' && this.hasStarted ? 'paused' : state;
  }

  get isBusy() {
    return (this.#isWanted && !this.isOver && !this.canRetry) || super.isBusy;
  }

  /** How much work a run is, is not known until its turn comes, so all count alike. */
  get fraction() {
    const shares = this.runs.map((run) => (run.isOver ? 1 : (run.progress?.fraction ?? 0)));
    return shares.reduce((a, b) => a + b) / shares.length;
  }

  /** @param {'train' | 'pause' | 'step'} action */
  all(action) {
    this.#isWanted = action === 'train';
    if (action !== 'train') for (const run of this.runs) run.pause();
    if (action === 'step') this.runs.find((run) => !run.isOver)?.step();
    changed();
  }

  /** @param {boolean} [isReset] */
  leave(isReset) {
    this.#stopListening();
    return super.leave(isReset);
  }
}
