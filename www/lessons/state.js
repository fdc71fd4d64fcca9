// What a lesson is, and the state that each keeps while the visitor is elsewhere.
import { changed } from '../runs/changes.js';
import { Experiment } from '../runs/experiment.js';
import { MNIST, subjectOf } from '../../js/engine/fingerprint.js';
import { specsOf } from './experiments/experiment.js';
import { address } from '../app/routes.js';
import { readSettings, writeSettings } from './settings.js';

/** @import { Subject } from '../../js/engine/fingerprint.js' */
/** @import { Remote } from '../runs/remote.js' */
/** @import { Run } from '../runs/run.js' */
/** @import { Design, Settings } from './experiments/experiment.js' */

/** @template T @typedef {T | ((data: Subject, settings: Settings) => T)} Worded */
/** @typedef {Design & Presentation} Lesson */
/**
 * @typedef {object} Presentation
 * @property {Worded<string>} question
 * @property {Worded<unknown[]>} text paragraphs
 * @property {string[]} [formula]
 * @property {(state: LessonState) => void} [react] called before each drawing, which itself changes nothing
 * @property {(state: LessonState) => unknown} figure
 * @property {(state: LessonState) => unknown} [details]
 * @property {(state: LessonState) => unknown} [knobs] shown under the controls
 * @property {(settings: Settings) => string} [pinnedData] a fingerprint in its own settings, which overrides `data`
 * @property {(settings: Settings) => Settings} [unpin] the changes that take that fingerprint out
 * @property {string} [switchedBy] a control that has an experiment for each of its values, and keeps them all
 * @property {boolean} [choosesData] it is the view that does
 * @property {Settings} [display] the first values of choices that change only how results are shown
 * @property {boolean} [isFigureFirst] on a phone, the figure comes before the text
 * @property {boolean} [keepsRunning] when the visitor leaves
 * @property {boolean} [keepsEveryRun] in storage, and not only the latest
 * @property {boolean} [placesRunBar] its figures include the run bar and the run's buttons
 * @property {boolean} [hasOwnSeed] its recipes are run as they stand, whatever the address says of seed and size
 * @property {{ isLazy?: boolean, isPatient?: boolean, needs?: Remote[] }} [loading]
 */

/** Every lesson that has been opened. @type {Map<string, LessonState>} */
export const visited = new Map();

/** Stores every run that has moved since its last checkpoint, or whose last one failed. */
export function saveRuns() {
  for (const { everyRun } of visited.values()) for (const run of everyRun) run.keeper?.consider(true);
}

export class LessonState {
  /** The experiments of the other values of `switchedBy`. @type {Map<unknown, { made: Settings, experiment: Experiment }>} */
  #parked = new Map();

  /** @param {{ id: string, title: string }} route @param {Lesson} lesson @param {URLSearchParams} query */
  constructor({ id, title }, lesson, query) {
    this.id = id;
    this.title = title;
    this.lesson = lesson;
    /** @type {Settings} */
    this.display = { ...lesson.display };
    /** What the controls say. */
    this.settings = readSettings(lesson, query);
    /** What the experiment was made with. Figures follow these, so that a stale one keeps its true labels. */
    this.made = this.settings;
    this.experiment = this.#newExperiment({ reopens: true });
  }

  /** @param {{ reopens?: boolean, file?: Blob }} start */
  #newExperiment({ reopens, file }) {
    const { loading, keepsEveryRun, switchedBy = '', controls } = this.lesson;
    const specs = this.specs().map((spec) => ({ ...spec, file }));
    const control = controls[switchedBy];
    const siblings =
      control && 'options' in control ? control.options.map(([value]) => ({ [switchedBy]: value })) : [{}];
    const only = keepsEveryRun
      ? undefined
      : siblings
          .flatMap((sibling) => this.specs({ ...this.settings, ...sibling }))
          .map(({ recipe }) => recipe);
    const keeping = { view: this.title, address: address(this.id, this.query), reopens, only };
    return new Experiment(specs, { ...loading, keeping });
  }

  get query() {
    return writeSettings(this.lesson, this.settings);
  }

  /** The data that these settings ask for, and what the lesson runs on: MNIST, if it gives a reason. @param {Settings} settings */
  choice(settings) {
    const chosen = subjectOf(this.lesson.pinnedData?.(settings) || settings.data);
    const refusal = chosen.fingerprint ? this.lesson.declines?.(chosen, settings) : undefined;
    return { chosen, refusal, data: refusal ? MNIST : chosen };
  }

  /** What the runs on show are on. */
  get data() {
    return this.choice(this.made).data;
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

  /** @returns {Run[]} */
  get runs() {
    return this.experiment.runs;
  }

  /** Also those that are not on show. @returns {Run[]} */
  get everyRun() {
    return [this, ...this.#parked.values()].flatMap(({ experiment }) => experiment.runs);
  }

  /** The runs for a value of `switchedBy`, unless they were made with other settings. @param {unknown} value */
  runsFor(value) {
    const name = this.lesson.switchedBy ?? '';
    if (value === this.made[name]) return this.runs;
    const { made, experiment } = this.#parked.get(value) ?? {};
    return made && this.#asksFor({ ...this.made, [name]: value }, made) ? experiment?.runs : undefined;
  }

  /** Whether two settings give the same runs. @param {Settings} a @param {Settings} b */
  #asksFor(a, b) {
    return JSON.stringify(this.specs(a)) === JSON.stringify(this.specs(b));
  }

  /** @param {string} name the control */
  #switchExperiment(name) {
    const { made, experiment, settings } = this;
    const next = this.#parked.get(settings[name]);
    experiment.all('pause');
    this.#parked.delete(settings[name]);
    this.#parked.set(made[name], { made, experiment });
    this.made = next?.made ?? settings;
    this.experiment = next?.experiment ?? this.#newExperiment({ reopens: true });
  }

  /** Whether the controls ask for other runs than those on show. */
  isStale = false;

  /** Results are never thrown away by a control: they stay, marked stale, until the next Train. @param {Settings} changes */
  set(changes) {
    this.settings = { ...this.settings, ...changes };
    const { switchedBy } = this.lesson;
    if (switchedBy && this.settings[switchedBy] !== this.made[switchedBy]) this.#switchExperiment(switchedBy);
    this.isStale = !this.#asksFor(this.settings, this.made);
    if (!this.isStale) this.made = this.settings;
    else if (this.experiment.hasStarted) this.experiment.all('pause');
    else this.reset();
    changed();
  }

  /** @param {Settings} changes */
  show(changes) {
    Object.assign(this.display, changes);
    changed();
  }

  /** Shows a model file, or goes on from a checkpoint. @param {Settings} changes ask for its recipe @param {Blob} file */
  open(changes, file) {
    // The file is of the data that its recipe names, whatever was in use.
    const settings = { ...this.settings, ...changes };
    this.settings = { ...settings, data: this.lesson.pinnedData?.(settings) ?? '' };
    this.reset(file);
  }

  /** @param {Blob} [file] */
  reset(file) {
    this.experiment.all('discard');
    [this.made, this.isStale] = [this.settings, false];
    this.experiment = this.#newExperiment({ file });
  }

  train() {
    if (!this.isStale && this.experiment.canRetry) this.experiment.retry();
    else if (this.isStale || this.experiment.isOver) this.reset();
    this.experiment.all('train');
  }

  step() {
    if (this.isStale) this.reset();
    this.experiment.all('step');
  }
}
