// The page's handle on one run in a worker.

import { TEST_SHARD, trainingShards } from '../../js/engine/shards.js';
import { changed, progressed } from './changes.js';
import { Keeper } from './keeper.js';
import { Remote } from './remote.js';
import { isFinal, savedRuns } from './saved-runs.js';
import { storedStack } from './stacks.js';

/** @import { Host } from './host.js' */
/** @import { Keeping } from './keeper.js' */
/** @import { RunNotice, RunReport } from '../../js/engine/driven-run.js' */
/** @import { Source } from '../../js/engine/driver.js' */
/** @import { History, Outcome, Outline, Part, Progress, Recipe } from '../../js/engine/wasm/simd/sdae.js' */
/** @typedef {'loading' | 'ready' | 'training' | 'paused' | 'done' | 'failed'} RunState */

/** What a run's finished model does, once its recipe has been read. @param {Pick<Run, 'outline'> | undefined} run */
export const taskOf = (run) => run?.outline?.stages.at(-1)?.task;

/** Digits and their inverted copy have one fingerprint, but a model of one misreads the other. @param {Host} host @param {Blob} file @param {string | undefined} ink */
async function hasInk(host, file, ink) {
  const recipe = await host
    .compute('checkpointRecipe', new Uint8Array(await file.arrayBuffer()))
    .catch(() => undefined);
  return !recipe || JSON.parse(recipe).data.ink === (ink ?? undefined);
}

export class Run extends Remote {
  /** @type {Outline | undefined} */
  outline;
  /** With its defaults filled in. @type {Recipe | undefined} */
  recipe;
  /** @type {Progress | undefined} */
  progress;
  /** @type {History} */
  history = { losses: [], measurements: [], gradients: [] };
  /** How the recipe was cut down to fit the visitor's data. @type {string[]} */
  changes = [];
  /** How many have worked on it. */
  threads = 1;
  /** Whether its pictures are of test examples. Until there are any, they are of training ones. */
  showsTest = false;
  /** How many its last stage trains on. */
  trainingExamples = 0;
  /** It came back from storage, and has not moved since. */
  isReopened = false;
  /** @type {Keeper | undefined} */
  keeper;

  /** What the visitor last asked for, which holds even if the engine is still loading. */
  #isWanted = false;
  #stepsWanted = 0;
  /** The update that it had reached beyond its checkpoint, before a crash or a reload. A seed fixes every bit, so it is replayed. */
  #replayTo = 0;
  /** What the worker last said it was doing. */
  #isWorking = false;
  #source;
  #group;
  #file;
  #isPatient;
  #stacksSince;
  /** What is left of a run that has been shelved. @type {Map<Part, Outcome | undefined> | undefined} */
  #outcomes;
  #end = () => {};
  /** Resolves when it has finished or diverged. @type {Promise<void>} */
  ended = new Promise((resolve) => {
    this.#end = resolve;
  });

  /**
   * @param {string} name
   * @param {string | Extract<Source, { model: unknown }>} source a recipe, or a classifier to correct
   * @param {object} group runs of one group are spread over the workers
   * @param {{ keeping?: Keeping, file?: Blob | (() => Promise<Blob>), isPatient?: boolean, stacksSince?: number }} [options] `file` is a checkpoint or a model of
   *   this recipe. Patient runs in one worker go one after another, which takes less memory. With `stacksSince`, it takes over
   *   the pre-training of a run that was stored since then.
   */
  constructor(name, source, group, { keeping, file, isPatient, stacksSince } = {}) {
    super();
    this.name = name;
    this.#source = source;
    this.#group = group;
    this.#file = file;
    this.#isPatient = isPatient;
    this.#stacksSince = stacksSince;
    if (keeping && typeof source === 'string') this.keeper = new Keeper(this, source, keeping);
  }

  /** @returns {RunState} */
  get state() {
    if (this.failure) return 'failed';
    if (!this.progress || !(this.isOpen || this.#outcomes)) return 'loading';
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

  get isComputing() {
    return this.isOpen && !this.isOver && this.#isWorking;
  }

  get isWaiting() {
    return this.progress?.state === 'waiting';
  }

  get hasStarted() {
    return Boolean(this.progress?.updates) || this.progress?.state === 'done';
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
    const {
      outline,
      recipe = source,
      changes = [],
      set,
    } = typeof source === 'string' ? await host.outline(source) : {};
    this.changes = changes;
    this.#describe(outline);
    const found = await this.keeper?.find();
    const saved = found && (!set || (await hasInk(host, found.file, set.summary.ink))) ? found : undefined;
    const file = saved?.file ?? (typeof this.#file === 'function' ? await this.#file() : this.#file);
    const images = set ? 0 : (outline?.images ?? 1);
    await host.load([...trainingShards(images), ...(file && images ? [TEST_SHARD] : [])]);
    if (this.host !== host) return;
    /** @param {Source} start */
    const open = (start) => {
      const watching = { hasHistory: true, isKept: Boolean(this.keeper) };
      return set
        ? host.withData(set, (data) => host.call('openRun', this.id, start, { ...watching, data }))
        : host.call('openRun', this.id, start, watching);
    };
    const resumed = await file
      ?.arrayBuffer()
      .then((bytes) => open({ file: new Uint8Array(bytes) }))
      .catch((error) => {
        if (!saved || host.death) throw error;
        savedRuns.problem = `The saved run could not be reopened (${error.message}), so this is a new one.`;
      });
    const report = resumed ?? (await (typeof recipe === 'string' ? this.#begin(recipe, open) : open(recipe)));
    if (this.host !== host) return;
    this.isReopened = Boolean(resumed && saved && !this.progress);
    this.#takeReport(report);
    if (resumed && saved) this.keeper?.continues(saved.id);
    const ahead = this.keeper?.takeUnsaved();
    this.#replayTo ||= ahead?.updates ?? 0;
    this.#isWanted ||= ahead?.isOver ?? false;
    // A plain model file has no history, and only needs measuring. So does a finished run that lacks its errors.
    const { state, updates, fraction } = report.progress;
    this.#isWanted ||= Boolean(resumed) && state === 'measuring' && (updates === 0 || fraction === 1);
    this.#describe(outline && !resumed ? outline : await this.ask('outline'));
  }

  /** @param {string} recipe as fitted to its data @param {(start: Source) => Promise<RunReport>} open */
  async #begin(recipe, open) {
    const [source, since] = [this.#source, this.#stacksSince];
    const from =
      typeof source === 'string' && since !== undefined ? await storedStack(source, since) : undefined;
    const afresh = () => open({ recipe });
    return from ? open({ recipe, from }).catch(afresh) : afresh();
  }

  /** @param {Outline | undefined} outline */
  #describe(outline) {
    [this.outline, this.recipe] = [outline, outline && JSON.parse(outline.recipe)];
    changed();
  }

  opened() {
    const steps = this.#stepsWanted + Math.max(0, this.#replayTo - (this.progress?.updates ?? 0));
    [this.#stepsWanted, this.#replayTo] = [0, 0];
    if (this.#isWanted) this.#steer();
    else if (steps > 0) this.#steer(steps);
    else this.keeper?.consider();
  }

  move() {
    this.#isWanted ||= Boolean(this.progress && isFinal(this.progress));
    this.#replayTo ||= this.progress?.updates ?? 0;
    this.#isWorking = false;
    super.move();
  }

  /** @param {RunNotice} notice */
  take(notice) {
    if ('report' in notice) this.#takeReport(notice.report);
    else this.keeper?.store(notice.checkpoint);
  }

  /** @param {RunReport} report */
  #takeReport({
    progress,
    history = this.history,
    seconds,
    isWorking,
    threads,
    shows_test,
    training_examples,
  }) {
    const [state, stage] = [this.state, this.stage];
    Object.assign(this, {
      progress,
      history,
      seconds,
      threads,
      showsTest: shows_test,
      trainingExamples: training_examples,
    });
    this.#isWorking = isWorking;
    this.version = `${progress.updates} ${progress.stage} ${history.measurements.length} ${this.isOver} ${shows_test}`;
    if (isFinal(progress)) this.#end();
    (isWorking && this.state === state && this.stage === stage ? progressed : changed)();
    this.keeper?.consider();
  }

  /** Its final score on some held-out examples, with the error on each. @param {Part} part */
  async outcome(part) {
    return this.#outcomes ? this.#outcomes.get(part) : this.ask('outcome', this.progress?.stage ?? 0, part);
  }

  /** Frees its worker of it, once it is stored. Its numbers stay, with the outcomes on these parts. @param {Part[]} parts */
  async shelve(parts) {
    const outcomes = await Promise.all(parts.map((part) => this.outcome(part)));
    await this.keeper?.flush();
    this.#outcomes = new Map(parts.map((part, index) => [part, outcomes[index]]));
    this.close();
    changed();
  }

  /** Closes it for good, once it is stored. @param {boolean} [isReset] then it does not reopen by itself */
  async leave(isReset) {
    this.pause();
    if (!this.isOpen) this.close();
    await this.keeper?.leave(isReset);
    this.close();
  }

  train() {
    this.#isWanted = true;
    this.open();
    this.#steer();
  }

  pause() {
    // One that has failed goes on as it was, after Retry.
    if (this.error) return;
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

  #steer(updates = Infinity) {
    changed();
    if (!this.isOpen || this.isOver) return;
    this.isReopened = false;
    this.watch(this.host?.call('steer', this.id, updates, { isPatient: this.#isPatient }));
    // The test set is fetched only now, so that it never delays the start.
    if (updates !== 0 && this.recipe?.data?.set === 'mnist') this.watch(this.host?.load([TEST_SHARD]));
  }
}
