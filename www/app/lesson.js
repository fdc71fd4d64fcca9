// What a lesson is, and the state that each keeps while the visitor is elsewhere.
import { changed } from '../engine/changes.js';
import { Experiment } from '../engine/experiment.js';

/** @import { Remote } from '../engine/remote.js' */
/** @import { Run } from '../engine/run.js' */
/** @import { Recipe } from '../engine/wasm/simd/sdae.js' */
/** @import { Option } from '../widgets/inputs.js' */

/**
 * A setting that the address holds. One of kind `text` has no standard control: the lesson draws its own.
 * @typedef {{ kind: 'choice' | 'slider' | 'several', label: string, options: Option[], initial: any }
 *   | { kind: 'text', initial: string }} Control
 */
/** @typedef {Record<string, any>} Settings */
/**
 * @typedef {object} Lesson
 * @property {string} question
 * @property {unknown[]} text paragraphs
 * @property {string[]} [formula]
 * @property {Record<string, Control>} controls
 * @property {(settings: Settings) => { name: string, recipe: Recipe | string }[]} runs A recipe's seed is
 *   counted from the lesson's. A recipe given as text is run as it is.
 * @property {(state: LessonState) => unknown} figure
 * @property {(state: LessonState) => unknown} [details]
 * @property {(state: LessonState) => unknown} [knobs] shown under the controls
 * @property {(state: LessonState) => string | undefined} [conclude] called once every run has finished well
 * @property {Settings} [display] the first values of choices that change only how results are shown
 * @property {boolean} [isFigureFirst] on a phone, the figure comes before the text
 * @property {boolean} [keepsRunning] when the visitor leaves
 * @property {boolean} [keepsEveryRun] in storage, and not only the latest
 * @property {boolean} [placesRunBar] its figures include the run bar and the run's buttons
 * @property {boolean} [hasOwnSeed] its recipes are run as they stand, whatever the address says of seed and size
 * @property {{ isLazy?: boolean, needs?: Remote[] }} [loading]
 */

/** Settings that every lesson has. `size` shortens the training on a slow device. */
const COMMON = { seed: 1, size: 1 };

/** Every lesson that has been opened. @type {Map<string, LessonState>} */
export const visited = new Map();

/** @param {Recipe} recipe @param {Settings} settings */
function adapt(recipe, { seed, size }) {
  const adapted = { ...recipe, seed: ((recipe.seed ?? 1) + seed - 1) % 2 ** 32 };
  for (const name of /** @type {const} */ (['pretrain', 'head', 'finetune'])) {
    const stage = recipe[name];
    if (stage?.epochs) adapted[name] = { ...stage, epochs: Math.ceil(stage.epochs * size) };
  }
  return JSON.stringify(adapted);
}

/** The value that `text` in an address stands for, if any. @param {Control} control @param {string} text */
function parse(control, text) {
  if (control.kind === 'text') return text;
  const named = control.kind === 'several' ? text.split(',') : [text];
  const values = control.options.map(([value]) => value).filter((value) => named.includes(`${value}`));
  return control.kind === 'several' && values.length > 0 ? values : values[0];
}

export class LessonState {
  /** @param {string} title @param {Lesson} lesson @param {URLSearchParams} query */
  constructor(title, lesson, query) {
    this.title = title;
    this.lesson = lesson;
    /** @type {Settings} */
    this.display = { ...lesson.display };
    /** What the controls say. */
    this.settings = this.read(query);
    /** What the experiment was made with. Figures follow these, so that a stale one keeps its true labels. */
    this.made = this.settings;
    this.experiment = this.#newExperiment({ reopens: true });
  }

  /** @param {{ reopens?: boolean, file?: Blob }} start */
  #newExperiment({ reopens, file }) {
    const { loading, keepsEveryRun } = this.lesson;
    const keeping = { view: this.title, reopens, outlastsView: keepsEveryRun };
    return new Experiment(
      this.specs().map((spec) => ({ ...spec, file })),
      { ...loading, keeping },
    );
  }

  /** @returns {Settings} */
  get defaults() {
    const own = Object.entries(this.lesson.controls).map(([name, { initial }]) => [name, initial]);
    return { ...Object.fromEntries(own), ...COMMON };
  }

  /** @param {URLSearchParams} query */
  read(query) {
    const settings = this.defaults;
    for (const [name, control] of Object.entries(this.lesson.controls)) {
      const text = query.get(name);
      if (text !== null) settings[name] = parse(control, text) ?? control.initial;
    }
    if (this.lesson.hasOwnSeed) return settings;
    const [seed, size] = [Number(query.get('seed') || Number.NaN), Number(query.get('size'))];
    if (Number.isInteger(seed) && seed >= 0 && seed < 2 ** 32) settings.seed = seed;
    if (size > 0 && size < 1) settings.size = size;
    return settings;
  }

  /** The settings that differ from the defaults, as text. */
  get query() {
    const { defaults } = this;
    const texts = Object.entries(this.settings).map(([name, value]) => [name, `${value}`]);
    return Object.fromEntries(texts.filter(([name, text]) => text !== `${defaults[name]}`));
  }

  specs(settings = this.settings) {
    return this.lesson.runs(settings).map(({ name, recipe }) => ({
      name,
      recipe: typeof recipe === 'string' ? recipe : adapt(recipe, settings),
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
    this.settings = { ...this.settings, ...changes };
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
