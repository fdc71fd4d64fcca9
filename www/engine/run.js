// The page's handle on one run in a worker.
import { changed, progressed } from './changes.js';
import { Remote } from './remote.js';
import { TEST_SHARD, trainingShards } from './shards.js';

/** @import { Host } from './host.js' */
/** @import { RunReport, WorkerApi } from './worker.js' */
/** @import { History, Outline, Progress, Recipe } from './wasm/simd/sdae.js' */
/** @typedef {'loading' | 'ready' | 'training' | 'paused' | 'done' | 'failed'} RunState */

/** What a run's finished model does, once its recipe has been read. @param {Pick<Run, 'outline'> | undefined} run */
export const taskOf = (run) => run?.outline?.stages.at(-1)?.task;

export class Run extends Remote {
  /** @type {Outline | undefined} */
  outline;
  /** With its defaults filled in. @type {Recipe | undefined} */
  recipe;
  /** @type {Progress | undefined} */
  progress;
  /** @type {History} */
  history = { losses: [], measurements: [], gradients: [] };
  /** Spent computing. */
  seconds = 0;

  /** What the visitor last asked for, which holds even if the engine is still loading. */
  #isWanted = false;
  #stepsWanted = 0;
  /** What the worker last said it was doing. */
  #isWorking = false;
  #source;
  #group;

  /**
   * @param {string} name
   * @param {Parameters<WorkerApi['openRun']>[1]} source
   * @param {object} group runs of one group are spread over the workers
   */
  constructor(name, source, group) {
    super();
    this.name = name;
    this.#source = source;
    this.#group = group;
  }

  /** @returns {RunState} */
  get state() {
    if (this.failure) return 'failed';
    if (!this.progress || !this.isOpen) return 'loading';
    if (this.progress.state === 'done') return 'done';
    if (this.#isWanted || this.#isWorking) return 'training';
    return this.progress.updates > 0 ? 'paused' : 'ready';
  }

  get failure() {
    return this.error?.message ?? this.progress?.failure;
  }

  get isOver() {
    return this.state === 'done' || this.state === 'failed';
  }

  get isBusy() {
    return !this.isOver && (this.#isWanted || this.#isWorking);
  }

  get hasStarted() {
    return Boolean(this.progress?.updates);
  }

  /** The stage that it is in. */
  get stage() {
    return this.outline?.stages[this.progress?.stage ?? 0];
  }

  /** The latest score on the whole test set. */
  get score() {
    return this.progress?.result?.test;
  }

  /** @param {Remote} other */
  competesWith(other) {
    return other instanceof Run && other.#group === this.#group && !other.isOver;
  }

  /** @param {Host} host */
  async create(host) {
    const source = this.#source;
    /** @type {Outline | undefined} */
    const outline = typeof source === 'string' ? await host.call('compute', 'outline', [source]) : undefined;
    this.#describe(outline);
    await host.load(trainingShards(outline?.images ?? 1));
    if (this.host !== host) return;
    await host.call('openRun', this.id, source);
    this.#describe(outline ?? (await this.ask('outline')));
  }

  /** @param {Outline | undefined} outline */
  #describe(outline) {
    [this.outline, this.recipe] = [outline, outline && JSON.parse(outline.recipe)];
    changed();
  }

  opened() {
    if (this.#isWanted) this.#steer();
    else if (this.#stepsWanted > 0) this.#steer(this.#stepsWanted);
    this.#stepsWanted = 0;
  }

  /** A seed fixes every bit, so a run whose worker died is replayed to where it was. */
  move() {
    this.#isWanted ||= this.state === 'done';
    this.#stepsWanted ||= this.progress?.updates ?? 0;
    this.#isWorking = false;
    super.move();
  }

  /** @param {RunReport} report */
  takeReport({ progress, history, seconds, isWorking }) {
    const [state, stage] = [this.state, this.stage];
    Object.assign(this, { progress, history, seconds });
    this.#isWorking = isWorking;
    this.version = `${progress.updates} ${progress.stage} ${history.measurements.length} ${this.isOver}`;
    (isWorking && this.state === state && this.stage === stage ? progressed : changed)();
  }

  train() {
    this.#isWanted = true;
    this.open();
    this.#steer();
  }

  pause() {
    const wasMoving = this.isBusy;
    [this.#isWanted, this.#stepsWanted] = [false, 0];
    if (wasMoving) this.#steer(0);
  }

  step() {
    if (this.isBusy) this.pause();
    this.open();
    if (this.isOpen) this.#steer(1);
    else this.#stepsWanted++;
  }

  /** @param {number} [updates] */
  #steer(updates) {
    changed();
    if (!this.isOpen || this.isOver) return;
    this.watch(this.host?.call('steer', this.id, updates));
    // The test set is fetched only now, so that it never delays the start.
    if (updates !== 0 && this.outline?.images) this.watch(this.host?.load([TEST_SHARD]));
  }
}
