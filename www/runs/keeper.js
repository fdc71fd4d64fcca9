// Stores one run's checkpoints, and finds the run again: after a reload, a crash, or a visit to other settings.
import { changed, progressed } from './changes.js';
import { causeOf } from './database.js';
import {
  dismiss,
  isFinal,
  keyOf,
  newRunId,
  savedRuns,
  storageIsStuck,
  store,
  takeOut,
} from './saved-runs.js';
import { recall, remember } from './tab-notes.js';

/** @import { Checkpoint } from '../../js/engine/driven-run.js' */
/** @import { Run } from './run.js' */
/** @import { SavedRun } from './saved-runs.js' */
/** One that `isFresh` does not go on from a stored run. @typedef {Pick<SavedRun, 'route' | 'view' | 'address'> & { isFresh?: boolean }} Keeping */
/**
 * What a tab notes of a key.
 * @typedef {object} Note
 * @property {string} [id] the run that it shows, or has reset
 * @property {number} [resetAt]
 * @property {{ updates: number, isOver: boolean }} [unsaved] where it stopped, until that is stored
 */

/** By key, the runs that are being stored as they are left. @type {Map<string, Promise<unknown>>} */
const leaving = new Map();
let hasComplained = false;

/** @param {Error} error */
function complain(error) {
  if (hasComplained) return;
  hasComplained = true;
  const advice =
    error?.name === 'QuotaExceededError'
      ? 'Delete saved runs in the Lab to make room'
      : 'Training works as usual';
  savedRuns.problem = `${causeOf(error)}, so a reload would lose this run. ${advice}.`;
  changed();
}

/** The run that this tab was showing, or else the furthest that has not been reset. @param {string} key @param {SavedRun[]} [all] */
export function savedRunOf(key, all = savedRuns.list) {
  /** @type {Note} */
  const { id, resetAt } = recall(key) ?? {};
  const alike = all.filter((run) => run.key === key).sort((a, b) => b.progress.updates - a.progress.updates);
  const isLive = (/** @type {SavedRun} */ run) =>
    !run.isDismissed && run.id !== id && run.savedAt > (resetAt ?? 0);
  return alike.find((run) => run.id === id && !resetAt) ?? alike.find(isLive);
}

/** Makes this tab reopen a run, even if it was reset. @param {SavedRun} run */
export const prefer = ({ key, id }) => remember(key, { id });

export class Keeper {
  #id = newRunId();
  #run;
  #place;
  /** The version of the run that is stored, or on its way. @type {string | undefined} */
  #version;
  /** The latest checkpoint, until storage has taken it. @type {Checkpoint | undefined} */
  #unstored;
  /** @type {Note['unsaved']} */
  #unsaved;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #isLeft = false;
  #isFresh;

  /** @param {Run} run @param {string} recipe @param {Keeping} keeping */
  constructor(run, recipe, { isFresh, ...place }) {
    this.#run = run;
    this.#isFresh = isFresh;
    this.#place = { ...place, key: keyOf(place.route, recipe), recipe, name: run.name };
    /** @type {Note} */
    const { id = this.#id, unsaved } = (!isFresh && recall(this.#place.key)) || {};
    if (unsaved) [this.#id, this.#unsaved] = [id, unsaved];
  }

  get key() {
    return this.#place.key;
  }

  /** Whether there is anything to go on from, without reading it. */
  get hasPast() {
    return !this.#isFresh && Boolean(this.#unsaved ?? savedRunOf(this.#place.key));
  }

  /** Its own latest checkpoint, or else that of a stored run of its key. @returns {Promise<(Checkpoint & { id: string }) | undefined>} */
  async find() {
    const [id, { key }] = [this.#id, this.#place];
    if (this.#unstored) return { ...this.#unstored, id };
    const isOwn = this.#run.progress?.updates;
    if (this.#isFresh && !isOwn) return undefined;
    const reading = Promise.resolve(leaving.get(key))
      .then(() => takeOut((all) => (isOwn ? all.find((run) => run.id === id) : savedRunOf(key, all))))
      .catch(() => undefined);
    const found = await Promise.race([reading, storageIsStuck()]);
    // One that comes late is still opened, if nothing has been done meanwhile.
    if (!found)
      reading.then(
        (late) => late && !this.#isLeft && !this.#run.hasStarted && !this.#run.isBusy && this.#run.move(),
      );
    return found;
  }

  /** The run has been opened from the checkpoint with this id. @param {string} id */
  continues(id) {
    [this.#id, this.#version] = [id, this.#unstored ? undefined : this.#run.version];
    this.#note();
  }

  /** Where the run had stopped in this tab, if a reload came before that was stored. */
  takeUnsaved() {
    const unsaved = this.#unsaved;
    this.#unsaved = undefined;
    return unsaved;
  }

  /** @param {Note['unsaved']} [unsaved] */
  #note(unsaved) {
    if (!this.#isLeft) remember(this.#place.key, { id: this.#id, unsaved });
  }

  /** Stores a run that has stopped. One that is training sends its own checkpoints. */
  consider() {
    const { progress, version, isBusy, isOpen } = this.#run;
    if (this.#isLeft || !isOpen || isBusy || !progress?.updates || version === this.#version) return;
    this.#note({ updates: progress.updates, isOver: isFinal(progress) });
    this.flush();
  }

  /** Stores the run as it stands, or tries again if storage refused it. */
  flush() {
    return this.#enqueue(async () => {
      const { host, id, version, progress, isOpen } = this.#run;
      if (host && isOpen && progress?.updates && version !== this.#version) {
        this.#version = version;
        // A worker that has died is reported by its runs.
        this.#unstored = (await host.call('checkpoint', id).catch(() => undefined)) ?? this.#unstored;
      }
      await this.#write();
      if (this.#version === this.#run.version && this.#version) this.#note();
    });
  }

  /** @param {Checkpoint} checkpoint */
  store(checkpoint) {
    // Leaving stores a later one, and after that the run may have been deleted.
    if (this.#isLeft) return;
    this.#unstored = checkpoint;
    this.#note();
    this.#enqueue(() => this.#write());
  }

  /** @param {() => Promise<void>} work */
  #enqueue(work) {
    this.#queue = this.#queue.then(work);
    return this.#queue;
  }

  async #write() {
    const checkpoint = this.#unstored;
    if (!checkpoint) return;
    try {
      await store({ ...this.#place, id: this.#id, progress: checkpoint.progress }, checkpoint.file);
      if (this.#unstored === checkpoint) this.#unstored = undefined;
      progressed();
    } catch (error) {
      complain(/** @type {Error} */ (error));
    }
  }

  /** @param {boolean} [isReset] */
  leave(isReset) {
    const { key } = this.#place;
    if (isReset) remember(key, { id: this.#id, resetAt: Date.now() });
    else if (this.#run.progress?.updates) this.#note();
    this.#isLeft = true;
    // The worker may be a few updates past its last report.
    if (this.#run.isComputing) this.#version = undefined;
    const left = Promise.all([leaving.get(key), this.flush()]).then(() =>
      isReset ? dismiss(key).then(progressed, () => {}) : undefined,
    );
    leaving.set(key, left);
    left.then(() => leaving.get(key) === left && leaving.delete(key));
    return left;
  }
}
