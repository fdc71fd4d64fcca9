// Says every few seconds what is being compiled, and about how long is left.

const EVERY_SECONDS = 10;
/** For a build's own crate and the finishing of its module, which more cores hardly shorten. */
const OWN_SECONDS = 55;
/** A library is taken to need a second, until more than this many have shown otherwise. */
const FIRST_GUESS = 5;

const now = () => performance.now() / 1000;

/** One build's progress. */
export class Job {
  #started = now();
  #lastCrate = now();
  #compiled = 0;
  #found = 0;

  /** @param {string} name @param {number} libraries @param {number} queued how many builds wait for this one */
  constructor(name, libraries, queued) {
    this.name = name;
    this.libraries = libraries;
    this.queued = queued;
  }

  /** @param {boolean} isFresh whether it needed no compiling */
  count(isFresh) {
    if (isFresh) this.#found++;
    else this.#compiled++;
    if (this.#librariesLeft > 0) this.#lastCrate = now();
  }

  get #librariesLeft() {
    return Math.max(0, this.libraries - this.#compiled - this.#found);
  }

  get secondsLeft() {
    const pace = (this.#lastCrate - this.#started + FIRST_GUESS) / (this.#compiled + FIRST_GUESS);
    const own = Math.max(5, OWN_SECONDS - (now() - this.#lastCrate));
    return this.#librariesLeft * pace + own + this.queued * OWN_SECONDS;
  }

  toString() {
    return this.#librariesLeft > 1 ? `${this.name} (${this.#librariesLeft} libraries to go)` : this.name;
  }
}

/** Reports on `jobs` for as long as `work` lasts. @template T @param {Set<Job>} jobs @param {Promise<T>} work */
export function withCountdown(jobs, work) {
  const timer = setInterval(() => {
    const left = 5 * Math.ceil(Math.max(...[...jobs].map((job) => job.secondsLeft)) / 5);
    if (jobs.size > 0) console.error(`Compiling ${[...jobs].join(' and ')}: about ${left} s left.`);
  }, 1000 * EVERY_SECONDS);
  return work.finally(() => clearInterval(timer));
}
