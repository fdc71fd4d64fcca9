// Where values fall along a chart's axis, and which of them to label.
import { significant } from './format.js';

/**
 * @typedef {object} Axis
 * @property {string} label
 * @property {[number, number]} [domain] otherwise round numbers around the data
 * @property {number} [from] the least value, if only that is fixed
 * @property {boolean} [isLog]
 * @property {[value: number, text: string][]} [ticks]
 * @property {(value: number) => string} [format]
 */

/** @param {number} low @param {number} high @param {number} count */
function roundStep(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
}

/** @param {Axis} axis @param {number[]} values @param {number} count about how many ticks there is room for */
export function layOut({ domain, from, isLog, ticks, format = significant }, values, count) {
  const warp = isLog ? Math.log10 : Number;
  const unwarp = isLog ? (/** @type {number} */ value) => 10 ** value : Number;
  const known = (domain ?? (from === undefined ? values : [from, ...values]))
    .map(warp)
    .filter(Number.isFinite);
  let low = known.length > 0 ? known.reduce((a, b) => Math.min(a, b)) : 0;
  let high = known.reduce((a, b) => Math.max(a, b), low);
  if (high - low < 1e-12) high = low + (Math.abs(low) || 1);

  const step = isLog ? Math.ceil((high - low) / count) : roundStep(low, high, count);
  // Within a few powers of ten, a log axis is also marked at 2 and 5.
  const multiples = isLog && high - low < count / 2.5 ? [1, 2, 5].map(Math.log10) : [0];
  const first = Math.floor(low / step + 1e-9);
  const marks = Array.from({ length: Math.ceil(high / step - 1e-9) - first + 1 }, (_, index) =>
    multiples.map((multiple) => (first + index) * step + multiple),
  ).flat();
  if (!domain) {
    low = marks.findLast((mark) => mark <= low + 1e-9) ?? low;
    high = marks.find((mark) => mark >= high - 1e-9) ?? high;
  }
  const inside = marks.filter((mark) => mark > low - 1e-9 && mark < high + 1e-9).map(unwarp);
  return {
    /** 0 at the low end and 1 at the high. @param {number} value */
    place: (value) => (warp(value) - low) / (high - low),
    /** @param {number} place */
    valueAt: (place) => unwarp(low + place * (high - low)),
    /** @type {[number, string][]} */
    ticks: ticks ?? inside.map((value) => [value, known.length > 1 ? format(value) : '']),
  };
}
