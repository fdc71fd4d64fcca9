// Numbers and comparisons, in words.

/** @import { Score } from '../engine/wasm/simd/sdae.js' */

export const UNKNOWN = '–';

const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** @param {number | undefined} value @param {number} digits */
export const fixed = (value, digits = 2) =>
  value !== undefined && Number.isFinite(value)
    ? value
        .toFixed(digits)
        .replace(/^-(?=[0.]+$)/, '')
        .replace('-', '−')
    : UNKNOWN;

/** @param {number | undefined} share */
export const percent = (share, digits = 2) =>
  share === undefined ? UNKNOWN : `${fixed(100 * share, digits)}%`;

/** @param {number} value */
export const whole = (value) => Math.round(value).toLocaleString('en');

/** @param {number | string} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Three significant digits, whatever the size. @param {number | undefined} value */
export function significant(value) {
  if (value === undefined || !Number.isFinite(value)) return UNKNOWN;
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e6)) return THREE_DIGITS.format(value).replace('-', '−');
  const [mantissa, exponent] = value.toExponential(1).split(/e\+?/);
  const power = `10${[...exponent].map((digit) => (digit === '-' ? '⁻' : '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(digit)])).join('')}`;
  return mantissa === '1.0' ? power : `${mantissa.replace('-', '−')}×${power}`;
}

/** @param {number} seconds */
export const duration = (seconds) =>
  seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;

/** A classifier's error as a percentage, or a reconstruction's as it is. @param {Score | undefined} score */
export const scoreText = (score) =>
  score?.mistakes === undefined ? fixed(score?.error) : percent(score.error);

/**
 * Chooses words by whether `a` has the lower error, the higher, or is within two standard errors of `b`.
 * @param {Score} a
 * @param {Score} b
 * @param {{ lower: string, higher: string, same: string }} words
 */
export function compare(a, b, { lower, higher, same }) {
  if (Math.abs(a.error - b.error) <= 2 * Math.hypot(a.standard_error, b.standard_error)) return same;
  return a.error < b.error ? lower : higher;
}

/** Whether filters became smoother. Seeds alone move the measure by about 0.01. @param {number} before @param {number} after */
export function smoothnessChange(before, after) {
  if (Math.abs(after - before) < 0.03) return 'no clear difference in the filters';
  return after > before ? 'smoother filters' : 'rougher filters';
}
