// Decides when one run is checkpointed, and finds it again after a reload.
import { changed, progressed } from './changes.js';
import { adopt, newId, release, savedRuns, store } from './saved-runs.js';

/** @import { Run } from './run.js' */
/**
 * @typedef {object} Keeping
 * @property {string} view a title
 * @property {string} address
 * @property {boolean} [reopens] it goes on from a stored run of its recipe, if there is one
 * @property {string[]} [only] the recipes on show, for a view that keeps no others
 */

/** While training, checkpoints are at least this far apart, and take at most this share of the training time. */
const LEAST_MS = 1500;
const SHARE_OF_TIME = 0.005;
const PATIENCE_MS = 10_000;

let hasComplained = false;

/** @param {Error} error */
function complain(error) {
  if (hasComplained) return;
  hasComplained = true;
  savedRuns.problem =
    error?.name === 'QuotaExceededError'
      ? 'This browser’s storage is full, so a reload would lose this run. Delete saved runs in the Lab to make room.'
      : 'This browser does not let the page store runs, so a reload would lose them. Training works as usual.';
  changed();
}

export class Keeper {
  #id = newId();
  #run;
  #keeping;
  #key;
  /** The version of the run that is stored. @type {string | undefined} */
  #saved;
  /** @type {number | undefined} */
  #dueAt;
  /** The run's seconds of training at which the last checkpoint has been paid for. */
  #paidAt = 0;
  #isSaving = false;
  #isReleased = false;
  #hasFailed = false;
  /** The stored run that this one goes on from. @type {ReturnType<typeof adopt>} */
  found;

  /** @param {Run} run @param {string} recipe @param {Keeping} keeping */
  constructor(run, recipe, keeping) {
    this.#run = run;
    this.#keeping = keeping;
    this.#key = { view: keeping.view, recipe };
    // Storage that is denied or stuck must not hold up training. The first checkpoint says what is wrong.
    this.found = keeping.reopens
      ? Promise.race([
          adopt(this.#key).catch(() => undefined),
          new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MS)),
        ])
      : Promise.resolve(undefined);
  }

  /** The run has been opened from the stored one with this id. @param {string} id */
  continues(id) {
    [this.#id, this.#saved] = [id, this.#run.version];
  }

  /** Takes a checkpoint if one is due. @param {boolean} [isUrgent] the page may be about to go, or room has been made */
  async consider(isUrgent) {
    const { host, id, name, version, progress, seconds, isOpen, isBusy } = this.#run;
    if (isUrgent && this.#hasFailed) this.#saved = undefined;
    if (!host || !isOpen || !progress?.updates || version === this.#saved || this.#isSaving) return;
    this.#dueAt ??= performance.now() + LEAST_MS / 2;
    if (isBusy && !isUrgent && (performance.now() < this.#dueAt || seconds < this.#paidAt)) return;
    [this.#isSaving, this.#saved] = [true, version];
    // A worker that has died is reported by its runs.
    const taken = await host.call('checkpoint', id).catch(() => undefined);
    if (taken && !this.#isReleased) {
      this.#dueAt = performance.now() + LEAST_MS;
      this.#paidAt = seconds + taken.milliseconds / 1000 / SHARE_OF_TIME;
      const run = {
        id: this.#id,
        name,
        ...this.#key,
        address: this.#keeping.address,
        progress: taken.progress,
      };
      const stored = await store(run, taken.file, this.#keeping.only).catch(complain);
      [this.#id, this.#hasFailed] = [stored ?? this.#id, !stored];
      progressed();
    }
    this.#isSaving = false;
    this.consider();
  }

  release() {
    this.#isReleased = true;
    release(this.#key, !this.#keeping.only).then(progressed, () => {});
  }
}
