// Checks that all the libraries did the same work.
import { fail } from '../scripts/shell.js';

/** @import { Entrant } from './measure.js' */

/** Fails unless every library's losses are close to the first one's. @param {string} row @param {number} batch @param {Entrant[]} entrants */
export function checkLosses(row, batch, entrants) {
  // Without noise only rounding differs. Each library draws its own noise, which a small batch averages less.
  const tolerances = { clean: 1e-4, noisy: 0.05 * Math.sqrt(Math.max(1, 20 / batch)) };
  const [first, ...others] = entrants.flatMap(({ library, losses }) =>
    losses ? { library, ...losses } : [],
  );
  for (const other of others) {
    for (const kind of /** @type {const} */ (['clean', 'noisy'])) {
      for (const [step, expected] of first[kind].entries()) {
        const loss = other[kind][step];
        if (Math.abs(loss - expected) <= tolerances[kind] * Math.abs(expected)) continue;
        fail(
          `The ${kind} losses disagree in ${row} at step ${step + 1}: ${first.library} has ${expected}, ${other.library} ${loss}.`,
        );
      }
    }
  }
}
