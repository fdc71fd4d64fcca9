// What a lesson is, and the state that each keeps while the visitor is elsewhere.
import { changed } from '../engine/changes.js';
import { Experiment } from '../engine/experiment.js';
import { MNIST, pointedAt, subjectOf } from '../engine/fingerprint.js';
import { address } from './routes.js';
import { readSettings, writeSettings } from './settings.js';

/** @import { Subject } from '../engine/fingerprint.js' */
/** @import { Remote } from '../engine/remote.js' */
/** @import { Run } from '../engine/run.js' */
/** @import { Recipe } from '../engine/wasm/simd/sdae.js' */
/** @import { Option } from '../widgets/inputs.js' */

/**
 * A setting that the address holds. One of kind `text` has no standard control: the lesson draws its own.
 * @typedef {{ kind: 'choice' | 'slider' | 'several', label: string, options: Option[], initial: any,
 *     reworded?: (data: Subject) => { label: string, options: Option[] } }
 *   | { kind: 'text', initial: string }} Control
 */
/** @typedef {Record<string, any>} Settings */
/** @template T @typedef {T | ((data: Subject) => T)} Worded */
/**
 * @typedef {object} Lesson
 * @property {Worded<string>} question
 * @property {Worded<unknown[]>} text paragraphs
 * @property {string[]} [formula]
 * @property {Record<string, Control>} controls
 * @property {(settings: Settings, data: Subject) => { name: string, recipe: Recipe | string }[]} runs A recipe's seed is
 *   counted from the lesson's. A recipe given as text is run as it is.
 * @property {(state: LessonState) => unknown} figure
 * @property {(state: LessonState) => unknown} [details]
 * @property {(state: LessonState) => unknown} [knobs] shown under the controls
 * @property {(state: LessonState) => string | undefined} [conclude] called once every run has finished well
 * @property {(data: Subject, settings: Settings) => string | undefined} [declines] why it is not for the visitor's data
 * @property {(settings: Settings) => string} [pinnedData] a fingerprint in its own settings, which overrides `data`
 * @property {(settings: Settings) => Settings} [unpin] the changes that take that fingerprint out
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
  for (const { runs } of visited.values()) for (const run of runs) run.keeper?.consider(true);
}

/** @param {Recipe} recipe @param {Settings} settings */
function adapt(recipe, { seed, size }) {
  const adapted = { ...recipe, seed: ((recipe.seed ?? 1) + seed - 1) % 2 ** 32 };
  for (const name of /** @type {const} */ (['pretrain', 'head', 'finetune'])) {
    const stage = recipe[name];
    if (stage?.epochs) adapted[name] = { ...stage, epochs: Math.ceil(stage.epochs * size) };
  }
  return JSON.stringify(adapted);
}

export class LessonState {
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
    const { loading, keepsEveryRun } = this.lesson;
    const specs = this.specs().map((spec) => ({ ...spec, file }));
    const only = keepsEveryRun ? undefined : specs.map(({ recipe }) => recipe);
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
    const { data } = this.choice(settings);
    return this.lesson.runs(settings, data).map(({ name, recipe }) => ({
      name,
      recipe: pointedAt(typeof recipe === 'string' ? recipe : adapt(recipe, settings), data.fingerprint),
    }));
  }

  /** @returns {Run[]} */
  get runs() {
    return this.experiment.runs;
  }

  /** Whether the controls ask for other runs than those on show. */
  isStale = false;

  /** Results are never thrown away by a control: they stay, marked stale, until the next Train. @param {Settings} changes */
  set(changes) {
    this.settings = { ...this.settings, ...changes };
    this.isStale = JSON.stringify(this.specs()) !== JSON.stringify(this.specs(this.made));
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
