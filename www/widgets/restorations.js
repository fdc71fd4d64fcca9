import { strips } from './tiles.js';

/** @import { Restorations } from '../engine/wasm/simd/sdae.js' */

/** Clean digits, what the encoder was fed, and what the decoder made of that. @param {Restorations | undefined} rows @param {number} across */
export const restorationStrips = (rows, across) =>
  strips(
    [
      ['Clean', rows?.clean],
      ['Corrupted', rows?.corrupted],
      ['Restored', rows?.restored],
    ],
    across,
  );
