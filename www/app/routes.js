// The course, in order, and how an address names a view.
import { parseAddress } from '../widgets/address.js';

/** @import { Lesson } from '../lessons/state.js' */
/** @typedef {{ id: string, title: string, load: () => Promise<{ default: Lesson }> }} Route */

/** @type {Route[]} */
export const LESSONS = [
  { id: 'one-layer', title: 'One layer', load: () => import('../lessons/one-layer.js') },
  { id: 'backprop', title: 'Backprop', load: () => import('../lessons/backprop.js') },
  { id: 'bottleneck', title: 'Bottleneck', load: () => import('../lessons/bottleneck.js') },
  { id: 'sparsity', title: 'Sparsity', load: () => import('../lessons/sparsity.js') },
  { id: 'filters', title: 'Denoising', load: () => import('../lessons/filters.js') },
  { id: 'field', title: 'The field', load: () => import('../lessons/field.js') },
  { id: 'depth', title: 'Depth', load: () => import('../lessons/depth.js') },
  { id: 'stack', title: 'Stacking', load: () => import('../lessons/stack.js') },
  { id: 'pretraining', title: 'Pre-training', load: () => import('../lessons/pretraining.js') },
  { id: 'table', title: 'Table 5.1', load: () => import('../lessons/table.js') },
  { id: 'draw', title: 'Draw', load: () => import('../lessons/draw.js') },
];

/** @type {Route[]} */
export const ROUTES = [
  ...LESSONS,
  { id: 'lab', title: 'Lab', load: () => import('../views/lab.js') },
  { id: 'data', title: 'Your data', load: () => import('../views/data.js') },
];

/** The view that the address names, if there is one, and its settings. */
export function readAddress(hash = location.hash) {
  const { id, query } = parseAddress(hash);
  return { route: ROUTES.find((route) => route.id === (id || 'filters')), query };
}
