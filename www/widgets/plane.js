// Helpers for charts of points in a plane.

/** `count` evenly spaced values, the ends included. @param {number} from @param {number} to @param {number} count */
export const evenly = (from, to, count) =>
  Array.from({ length: count }, (_, index) => from + ((to - from) * index) / (count - 1));

/** The points of a square grid. @param {number} from @param {number} to @param {number} count a side */
export const grid = (from, to, count) =>
  evenly(from, to, count).flatMap((y, _, all) => all.map((x) => [x, y]));

/** Two axes over the same range. @param {number} from @param {number} to @param {[string, string]} labels */
export function squareAxes(from, to, [x, y] = ['x₁', 'x₂']) {
  const domain = /** @type {[number, number]} */ ([from, to]);
  return { x: { label: x, domain }, y: { label: y, domain }, shape: /** @type {const} */ ('square') };
}
