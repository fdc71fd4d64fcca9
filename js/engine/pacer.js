/** Spaces out a chore, such as a picture or a checkpoint, so that it takes only a small share of a run's time. */
export class Pacer {
  #dueAt = 0;
  /** The run's seconds of training by which the last turn has been paid for. */
  #paidAt = 0;
  #leastMs;
  #pause;

  /** @param {number} leastMs between turns @param {(cost: number) => number} pause seconds of training that pay for a turn of `cost` seconds */
  constructor(leastMs, pause) {
    this.#leastMs = leastMs;
    this.#pause = pause;
  }

  /** @param {number} seconds of training so far */
  isDue(seconds) {
    return performance.now() >= this.#dueAt && seconds >= this.#paidAt;
  }

  /** @param {number} seconds of training so far @param {number} milliseconds that the chore took */
  spent(seconds, milliseconds) {
    this.#dueAt = performance.now() + this.#leastMs;
    this.#paidAt = seconds + this.#pause(milliseconds / 1000);
  }
}
