// Checks that all the libraries did the same work.
import { fail } from '../scripts/shell.js';

/** @import { Result } from './page/contest.js' */

/** Without a mask only rounding differs. Each library draws its own masks; leaving them out moves a loss by 12%. */
const TOLERANCES = { unmaskedLosses: 1e-4, losses: 0.05 };

/** Fails unless every library's losses are close to the first one's. @param {string} row @param {Result[]} results */
export function checkLosses(row, [first, ...others]) {
  for (const other of others) {
    for (const kind of /** @type {const} */ (['unmaskedLosses', 'losses'])) {
      for (const [step, expected] of first[kind].entries()) {
        const loss = other[kind][step];
        if (Math.abs(loss - expected) <= TOLERANCES[kind] * Math.abs(expected)) continue;
        fail(
          `Losses disagree in ${row} at step ${step + 1}: ${first.library} has ${expected}, ${other.library} ${loss}.`,
        );
      }
    }
  }
}
