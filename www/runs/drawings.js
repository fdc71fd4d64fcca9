import { changed } from './changes.js';
import { compute } from './pool.js';

/** @import { Drawing, Tiles } from '../../js/engine/wasm/simd/sdae.js' */

/** @type {{ strokes?: Drawing, tiles?: Tiles, isPending?: boolean }} */
let latest = {};

/** A drawing as a 28 × 28 digit. The last one is given until the engine has answered. @param {Drawing} strokes */
export function rasterised(strokes) {
  if (strokes.length === 0) latest = {};
  else if (strokes !== latest.strokes && !latest.isPending) {
    latest.isPending = true;
    compute('rasterise', strokes)
      .catch(() => undefined)
      .then((tiles) => {
        latest = { strokes, tiles };
        changed();
      });
  }
  return latest.tiles;
}
