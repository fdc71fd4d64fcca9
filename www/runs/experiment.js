// Runs that are trained, paused and reset together.
import { changed } from './changes.js';
import { Run } from './run.js';
import { refreshSavedRuns } from './saved-runs.js';

/** @import { Keeping } from './keeper.js' */
/** @import { Remote } from './remote.js' */
/** @import { RunState } from './run.js' */
/** @typedef {{ name: string, recipe: string, file?: Blob }} RunSpec */
/**
 * @typedef {object} Loading
 * @property {boolean} [isLazy] it loads nothing until it is started, or is found in storage
 * @property {boolean} [isPatient] its runs in one worker go one after another
 * @property {boolean} [sharesStacks] its runs take over the pre-training of stored ones
 * @property {Remote[]} [needs] it is not ready until these are
 */

/** The pace is judged over about this long. */
const PACE_MS = 8000;

export class Experiment {
  /** @type {Run[]} */
  runs = [];
  /** Recent [time, fraction done] while training. @type {[number, number][]} */
  #pace = [];
  #isLazy;
  #needs;
  isLeft = false;

  /**
   * @param {RunSpec[]} specs
   * @param {Loading & { keeping?: Keeping }} [options]
   */
  constructor(specs, { isLazy = false, isPatient, sharesStacks, needs = [], keeping } = {}) {
    // Again and Reset mean from the very start.
    const stacksSince = sharesStacks ? (keeping?.isFresh ? Date.now() : 0) : undefined;
    this.#isLazy = isLazy;
    this.#needs = needs;
    this.runs = specs.map(
      ({ name, recipe, file }) => new Run(name, recipe, this, { keeping, file, isPatient, stacksSince }),
    );
    for (const remote of isLazy ? needs : [...needs, ...this.runs]) remote.open();
    if (isLazy) refreshSavedRuns().then(() => this.isLeft || this.openStored());
  }

  openStored() {
    for (const run of this.runs) if (run.keeper?.hasPast) run.open();
  }

  /** @returns {RunState} */
  get state() {
    if (this.#needs.some((remote) => remote.error)) return 'failed';
    if (this.#needs.some((remote) => !remote.isOpen)) return 'loading';
    const states = this.runs.map((run) => (this.#isLazy && !run.host && !run.isOver ? 'ready' : run.state));
    if (this.canRetry) return 'failed';
    // One run that diverges is a result among others, so the rest go on.
    /** @type {RunState[]} */
    const precedence = ['loading', 'training', 'paused', 'ready', 'done'];
    return precedence.find((state) => states.includes(state)) ?? 'failed';
  }

  /** Each distinct failure, with the run's name if there are several runs. */
  get failures() {
    const named = this.runs.map((run) =>
      run.failure && !run.canRetry && this.runs.length > 1 ? `${run.name}: ${run.failure}` : run.failure,
    );
    return [...new Set([...this.#needs.map((remote) => remote.error?.message), ...named])].filter(Boolean);
  }

  get canRetry() {
    return [...this.#needs, ...this.runs].some((remote) => remote.canRetry);
  }

  get isOver() {
    return this.runs.every((run) => run.isOver);
  }

  get isBusy() {
    return this.runs.some((run) => run.isBusy);
  }

  get hasStarted() {
    return this.runs.some((run) => run.hasStarted);
  }

  /** The share of all the work that is done. */
  get fraction() {
    const work = this.runs.map((run) => run.progress?.work ?? 0);
    const done = this.runs.map(
      (run, index) => work[index] * (run.isOver ? 1 : (run.progress?.fraction ?? 0)),
    );
    return done.reduce((a, b) => a + b, 0) / (work.reduce((a, b) => a + b, 0) || 1);
  }

  /** Seconds left and in all, at the recent pace. Undefined until there is a pace. */
  estimate() {
    if (this.state !== 'training') this.#pace = [];
    const [now, fraction] = [performance.now(), this.fraction];
    this.#pace = [...this.#pace.filter(([time]) => now - time < PACE_MS), [now, fraction]];
    const [then, before] = this.#pace[0];
    if (now - then < 1000 || fraction <= before) return undefined;
    const total = (now - then) / 1000 / (fraction - before);
    return { left: total * (1 - fraction), total };
  }

  /** Its runs are stored, and then closed. @param {boolean} [isReset] */
  leave(isReset) {
    this.isLeft = true;
    return Promise.all(this.runs.map((run) => run.leave(isReset)));
  }

  /** @param {'train' | 'pause' | 'step'} action */
  all(action) {
    for (const run of this.runs) run[action]();
    changed();
  }

  retry() {
    for (const remote of [...this.#needs, ...this.runs]) remote.retry();
  }
}
