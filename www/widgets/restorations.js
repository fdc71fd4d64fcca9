import { itemOf } from './classes.js';
import { strips } from './tiles.js';

/** @import { Restorations } from '../../js/engine/wasm/simd/sdae.js' */

/** Which examples a run's pictures are of. @param {import('../runs/run.js').Run} run */
export const shownExamples = (run) => `${run.showsTest ? 'test' : 'training'} ${itemOf(run)}s`;

/**
 * Clean digits, what the encoder was fed, and what the decoder made of that.
 * @param {Restorations | undefined} rows
 * @param {number} across
 * @param {boolean} hasStarted before that, the last row would be noise
 */
export const restorationStrips = (rows, across, hasStarted) =>
  strips(
    [
      ['Clean', rows?.clean],
      ['Corrupted', rows?.corrupted],
      ['Restored', hasStarted ? rows?.restored : undefined],
    ],
    across,
  );
