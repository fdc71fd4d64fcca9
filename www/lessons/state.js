// What a lesson is, and the state that each keeps while the visitor is elsewhere.

import { MNIST, subjectOf } from '../../js/engine/fingerprint.js';
import { changed } from '../runs/changes.js';
import { Experiment } from '../runs/experiment.js';
import { savedRunOf } from '../runs/keeper.js';
import { withNames } from '../runs/own-data.js';
import { Queue } from '../runs/queue.js';
import { recordingOf } from '../runs/recording.js';
import { isFinal, keyOf } from '../runs/saved-runs.js';
import { recall, remember } from '../runs/tab-notes.js';
import { address } from '../widgets/address.js';
import { specsOf } from './experiments/experiment.js';
import { readSettings, writeSettings } from './settings.js';

/** @import { Subject } from '../../js/engine/fingerprint.js' */
/** @import { Remote } from '../runs/remote.js' */
/** @import { Run } from '../runs/run.js' */
/** @import { Symbols } from '../widgets/formula.js' */
/** @import { Design, Settings } from './experiments/experiment.js' */

/** @template T @typedef {T | ((data: Subject, settings: Settings) => T)} Worded */
/** @typedef {Design & Presentation} Lesson */
/**
 * @typedef {object} Presentation
 * @property {Worded<unknown[]>} text paragraphs
 * @property {Worded<string>} [guess] a question to answer before Train
 * @property {(state: LessonState) => unknown} [machine] its hourglass
 * @property {string[]} [formula]
 * @property {Symbols} [symbols] those of the formula
 * @property {string} [why] a sentence that follows the finding, and holds whichever way that went
 * @property {string} [today] where the idea lives now
 * @property {string[]} [sources]
 * @property {Remote[]} [models] of its precomputed runs, in place of those that were recorded with them
 * @property {(state: LessonState, parts: { runBar: unknown, conclusion: unknown }) => unknown} [page] in place of the usual frame
 * @property {(state: LessonState) => void} [react] called before each drawing, which itself changes nothing
 * @property {(state: LessonState) => unknown} figure
 * @property {(state: LessonState) => unknown} [details]
 * @property {(state: LessonState) => unknown} [knobs] shown under the controls
 * @property {(settings: Settings) => string} [pinnedData] a fingerprint in its own settings, which overrides `data`
 * @property {(settings: Settings) => Settings} [unpin] the changes that take that fingerprint out
 * @property {boolean} [choosesData] it is the view that does
 * @property {Settings} [display] the first values of choices that change only how results are shown
 * @property {boolean} [isFigureFirst] on a phone, the figure comes before the words
 * @property {boolean} [queuesRuns] several runs take turns in the workers, and only their numbers can be shown
 * @property {boolean} [keepsRunning] when the visitor leaves
 * @property {boolean} [hasOwnSeed] its recipes are run as they stand, whatever the address says of seed and size
 * @property {import('../runs/experiment.js').Loading} [loading]
 */

/** Every lesson that has been opened. @type {Map<string, LessonState>} */
export const visited = new Map();

/** Stores every run that has moved since its last checkpoint, or whose last one failed. */
export function saveRuns() {
  for (const { experiment } of visited.values()) for (const run of experiment.runs) run.keeper?.flush();
}

export class LessonState {
  /** Whether the controls ask for other runs than those on show. */
  isStale = false;
  /** The latest change gets an entry of its own in the browser's history, so that Back undoes it. */
  isUndoable = false;
  /** What the experiment was made with. @type {Settings} */
  #made;
  /** That of a file, until it is on show or something else is. @type {Experiment | undefined} */
  #opening;

  /** @param {{ id: string, title: string }} route @param {Lesson} lesson @param {URLSearchParams} query */
  constructor({ id, title }, lesson, query) {
    this.id = id;
    this.title = title;
    this.lesson = lesson;
    /** @type {Settings} */
    this.display = { ...lesson.display };
    /** Places picked in the figures, which mean nothing for other runs. @type {Settings} */
    this.marks = {};
    /** What the controls say. */
    this.settings = readSettings(lesson, query);
    this.#made = this.settings;
    const { shown, made } = recall(`view ${id}`) ?? {};
    // A reload comes back to stale runs too.
    if (made && shown === address(id, this.query))
      [this.#made, this.isStale] = [readSettings(lesson, new URLSearchParams(made)), true];
    this.experiment = this.#newExperiment({});
  }

  /** @param {{ isFresh?: boolean, file?: Blob }} start */
  #newExperiment({ isFresh, file }, made = this.#made) {
    const { id: route, title: view, lesson } = this;
    const keeping = { route, view, address: address(route, writeSettings(lesson, made)), isFresh };
    const specs = this.specs(made).map((spec) => ({ ...spec, file }));
    return lesson.queuesRuns && specs.length > 1
      ? new Queue(specs, keeping)
      : new Experiment(specs, { ...lesson.loading, keeping });
  }

  get query() {
    return writeSettings(this.lesson, this.settings);
  }

  /** The data that these settings ask for, and what the lesson runs on: MNIST, if it gives a reason. @param {Settings} settings */
  choice(settings) {
    const chosen = withNames(subjectOf(this.lesson.pinnedData?.(settings) || settings.data));
    const refusal = chosen.fingerprint ? this.lesson.declines?.(chosen, settings) : undefined;
    return { chosen, refusal, data: refusal ? MNIST : chosen };
  }

  /** What the runs on show are on. */
  get data() {
    return this.choice(this.#made).data;
  }

  /** What the next runs will be on. */
  get nextData() {
    return this.choice(this.settings).data;
  }

  /** @param {string} fingerprint empty for MNIST */
  useData(fingerprint) {
    this.set({ ...this.lesson.unpin?.(this.settings), data: fingerprint });
  }

  specs(settings = this.settings) {
    return specsOf(this.lesson, settings, this.choice(settings).data);
  }

  get #defaults() {
    return readSettings(this.lesson, new URLSearchParams());
  }

  /** The precomputed runs, for as long as they stand in for runs that have not started. */
  get recording() {
    const recording = recordingOf(this.id || 'front', () => this.specs(this.#defaults), this.lesson.models);
    const { hasStarted, runs } = this.experiment;
    return !hasStarted && !this.data.fingerprint && recording?.runs.length === runs.length
      ? recording
      : undefined;
  }

  /** What the figures show. @returns {Run[]} */
  get runs() {
    return this.recording?.runs ?? this.experiment.runs;
  }

  /** What those were made with. Figures follow these, so that a stale one keeps its true labels. */
  get made() {
    return this.recording ? this.#defaults : this.#made;
  }

  /** Whether the figures are of other settings than the controls show. */
  get showsOtherRuns() {
    return this.recording ? `${this.#keys(this.made)}` !== `${this.#keys(this.settings)}` : this.isStale;
  }

  /** @param {Settings} settings */
  #keys(settings) {
    return this.specs(settings).map(({ recipe }) => keyOf(this.id, recipe));
  }

  /** The stored runs that some settings ask for. @param {Settings} settings */
  savedRuns(settings) {
    return this.#keys(settings).map((key) => savedRunOf(key));
  }

  /**
   * Results are never thrown away by a control. They stay, marked stale, until the next Train, unless the new
   * settings have stored runs of their own.
   * @param {Settings} changes @param {{ isUndoable?: boolean }} [options]
   */
  set(changes, { isUndoable = false } = {}) {
    this.settings = { ...this.settings, ...changes };
    this.isUndoable ||= isUndoable;
    const [wanted, shown] = [this.#keys(this.settings), this.#keys(this.#made)];
    this.isStale = `${wanted}` !== `${shown}`;
    const saved = wanted.filter((key) => savedRunOf(key));
    const hasOwnRuns = saved.length === wanted.length || saved.some((key) => !shown.includes(key));
    if (!this.isStale) this.#made = this.settings;
    else if (!this.experiment.hasStarted || hasOwnRuns) this.#replace({});
    else this.experiment.all('pause');
    this.#noteStaleness();
    changed();
  }

  #noteStaleness() {
    const made = this.isStale && writeSettings(this.lesson, this.#made);
    remember(`view ${this.id}`, made ? { shown: address(this.id, this.query), made } : {});
  }

  /** @param {Settings} changes */
  show(changes) {
    Object.assign(this.display, changes);
    changed();
  }

  /** @param {Settings} changes */
  mark(changes) {
    Object.assign(this.marks, changes);
    changed();
  }

  /** What is opened is of the data that its recipe names, whatever was in use. @param {Settings} changes @returns {Settings} */
  #pinned(changes) {
    const settings = { ...this.settings, ...changes };
    return { ...settings, data: this.lesson.pinnedData?.(settings) ?? '' };
  }

  /** Shows stored runs. @param {Settings} changes ask for their recipes @param {Experiment} [experiment] */
  open(changes, experiment) {
    this.settings = this.#pinned(changes);
    this.isUndoable = true;
    this.#replace({}, experiment);
  }

  /** Shows a model file or a checkpoint. A bad one leaves all as it was. @param {Settings} changes ask for its recipe @param {Blob} file */
  async openFile(changes, file) {
    const experiment = this.#newExperiment({ isFresh: true, file }, this.#pinned(changes));
    const [run] = experiment.runs;
    this.#opening = experiment;
    await run.opening;
    const isBad = run.error && !run.canRetry;
    if (this.#opening === experiment && !isBad) return this.open(changes, experiment);
    experiment.leave();
    if (isBad) throw run.error;
  }

  /** @param {{ isFresh?: boolean, isReset?: boolean }} start @param {Experiment} [experiment] */
  #replace({ isReset, isFresh }, experiment) {
    this.#opening = undefined;
    this.experiment.leave(isReset);
    [this.#made, this.isStale] = [this.settings, false];
    this.#noteStaleness();
    this.experiment = experiment ?? this.#newExperiment({ isFresh });
    this.marks = {};
    changed();
  }

  /** Closes the runs on show while `work` changes what is stored of them. @param {() => Promise<unknown>} work */
  async whileClosed(work) {
    await this.experiment.leave();
    await work().finally(() => this.#replace({}));
  }

  /** Stale runs are only left, so that their settings still lead back to them. */
  reset() {
    this.#replace({ isFresh: true, isReset: !this.isStale });
  }

  train() {
    const { canRetry, isOver, state } = this.experiment;
    // Whoever presses Train while finished runs are being reopened wants to see them train.
    const willBeOver =
      state === 'loading' && this.savedRuns(this.settings).every((run) => run && isFinal(run.progress));
    if (this.isStale) this.#replace({});
    else if (canRetry) this.experiment.retry();
    else if (isOver || willBeOver) this.reset();
    if (!this.experiment.hasStarted) this.marks = {};
    this.experiment.all('train');
  }

  step() {
    if (this.isStale) this.#replace({});
    this.experiment.all('step');
  }
}
