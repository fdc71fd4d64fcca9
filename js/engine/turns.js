/**
 * @typedef {object} Job
 * @property {() => 'more' | 'waiting' | 'over'} slice a waiting job is passed over until `wake`
 * @property {boolean} [isPatient] it waits until the patient jobs with lower ids are over
 * @property {boolean} [isWaiting]
 */

/** Gives the jobs that have work to do a slice each in turn, and lets messages in between. */
export class Turns {
  /** In the order of their turns. @type {Map<number, Job>} */
  #jobs = new Map();
  #isScheduled = false;
  #later;

  /** @param {(work: () => void) => void} later calls back once waiting events have been dealt with */
  constructor(later) {
    this.#later = later;
  }

  /** @param {number} id @param {Job} job */
  set(id, job) {
    this.#jobs.set(id, job);
    this.wake();
  }

  /** @param {number} id */
  delete(id) {
    this.#jobs.delete(id);
    this.wake();
  }

  clear() {
    this.#jobs.clear();
  }

  /** Call when something has come that jobs may have been waiting for. */
  wake() {
    for (const job of this.#jobs.values()) job.isWaiting = false;
    this.#schedule();
  }

  #schedule() {
    if (!this.#isScheduled) this.#later(() => this.#take());
    this.#isScheduled = true;
  }

  #take() {
    this.#isScheduled = false;
    const jobs = [...this.#jobs];
    const firstPatient = Math.min(...jobs.filter(([, job]) => job.isPatient).map(([id]) => id));
    const next = jobs.find(([id, job]) => !job.isWaiting && (!job.isPatient || id === firstPatient));
    if (!next) return;
    const [id, job] = next;
    this.#jobs.delete(id);
    const outcome = job.slice();
    job.isWaiting = outcome === 'waiting';
    if (outcome !== 'over') this.#jobs.set(id, job);
    this.#schedule();
  }
}
