// Live filter grids.
import { html } from 'lit/html.js';
import { whole } from './format.js';
import { choice } from './inputs.js';
import { filterGrid } from './tiles.js';

/** @import { Run } from '../runs/run.js' */
/** @import { Scaling } from '../../js/engine/wasm/simd/sdae.js' */

export const WEIGHT_RAMP = html`Weight: low <span class="ramp"></span> high.`;
export const WEIGHT_KEY = html`<span>${WEIGHT_RAMP} Click to enlarge.</span>`;

/** @param {Scaling} scaling @param {(scaling: Scaling) => void} set */
export const scalingChoice = (scaling, set) =>
  choice(
    'Grey scale',
    [
      ['min-max', 'Stretch each'],
      ['unit-norm', 'Zero is grey'],
    ],
    scaling,
    set,
    true,
  );

/**
 * The first units of a layer, as the content and caption of a panel.
 * @param {Run} run
 * @param {{ depth?: number, across: number, down?: number, count?: number, scaling?: Scaling, label?: string, lights?: ArrayLike<number> }} options `depth` counts from one. `count` are fetched, whatever the screen has room for
 */
export function liveFilters(
  run,
  { depth = 1, across, down = across, count = 64, scaling = 'min-max', label = run.name, lights },
) {
  const filters = run.peek('filters', [depth, count, scaling], `filters ${depth}`);
  const constant = run.peek('activity', [depth])?.constant;
  const shown = filters
    ? `${Math.min(across * down, filters.tiles.count)} of ${whole(filters.units)} units`
    : '\u00a0';
  return {
    content: filterGrid(label, { tiles: filters?.tiles, across, down, lights }),
    caption: constant ? `${shown}; ${constant} constant on a sample` : shown,
  };
}
