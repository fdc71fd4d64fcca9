// Teaches the visitor's corrections to whichever model is reading.
import { changed } from '../../runs/changes.js';
import { Run } from '../../runs/run.js';
import { corrections, MAX_CORRECTIONS } from './corrections.js';
import { screen } from './screening.js';

/** @import { Remote } from '../../runs/remote.js' */
/** @import { Correction } from './corrections.js' */
/** The MNIST test error before and after a run. @typedef {{ run: Run, before: number, after: number }} Trial */

export class Tuning {
  /** The latest run, which may still be on trial. @type {Run | undefined} */
  run;
  /** The run that reads, once the corrections have been measured. @type {Trial | undefined} */
  kept;
  /** By id, those that would cost too much. @type {Map<number, Trial>} */
  held;
  isDone = false;
  /** @type {Run[]} */
  #runs = [];
  #isClosed = false;

  /** @param {Remote} base @param {Correction[]} list @param {Map<number, Trial>} known verdicts on this same model */
  constructor(base, list, known) {
    const isHeld = (/** @type {Correction} */ { id, isInsisted }) => known.has(id) && !isInsisted;
    this.held = new Map([...known].filter(([id]) => list.some((one) => one.id === id && isHeld(one))));
    base.watch(
      this.#teach(
        base,
        list.filter((one) => !isHeld(one)),
      ),
    );
  }

  /** @param {Remote} base @param {Correction[]} list */
  async #teach(base, list) {
    const model = await base.ask('save');
    const { kept, held } = await screen(list, (some) => this.#try(model, some));
    for (const [{ id }, trial] of held) this.held.set(id, trial);
    for (const run of this.#runs) if (run !== kept?.run) run.close();
    [this.kept, this.isDone] = [kept, true];
    changed();
  }

  /** It never settles once this is closed. @param {Uint8Array} model @param {Correction[]} corrections @returns {Promise<Trial>} */
  async #try(model, corrections) {
    const run = new Run('With your corrections', { model, corrections }, this);
    this.run = run;
    this.#runs.push(run);
    if (!this.#isClosed) run.train();
    await run.ended;
    const before = run.history.measurements[0].test?.error ?? 0;
    return { run, before, after: run.state === 'done' ? (run.score?.error ?? 1) : 1 };
  }

  close() {
    this.#isClosed = true;
    for (const run of this.#runs) run.close();
  }
}

/** @type {{ model?: string, list?: string, tuning?: Tuning }} */
let current = {};

export const currentTuning = () => current.tuning;

/** Starts afresh if the reader or the corrections have changed. A model that is still training is left alone. @param {Remote} base */
export function keepTuned(base) {
  const wanted = base.isOpen && !base.isBusy ? corrections.list.slice(-MAX_CORRECTIONS) : [];
  const [model, list] = [
    `${base.id} ${base.version}`,
    `${wanted.map(({ id, isInsisted }) => [id, isInsisted])}`,
  ];
  if (model === current.model && list === current.list) return;
  const known = (model === current.model && current.tuning?.held) || new Map();
  current.tuning?.close();
  current = { model, list, tuning: wanted.length > 0 ? new Tuning(base, wanted, known) : undefined };
}
