// Numbers, in words.

/** @import { Score } from '../../js/engine/wasm/simd/sdae.js' */

/** @typedef {string | number} Value */
/** @typedef {[value: Value, label: string]} Option */

export const UNKNOWN = '–';
/** A score on fewer examples than this says so. */
const FEW_EXAMPLES = 200;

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
  if (size === 0 || (size >= 1e-3 && size < 1e6)) return THREE_DIGITS.format(value || 0).replace('-', '−');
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

/** The score of an answer that ignores the input, as a sentence with no full stop. @param {Score} score */
export const trivialText = ({ trivial, mistakes }) =>
  mistakes === undefined
    ? `Always answering with the mean of the training set gives an error of ${fixed(trivial?.error)}`
    : `Always guessing the commonest class gets ${percent(trivial?.error)} wrong`;

/** @param {number} examples */
export const fewExamplesText = (examples) =>
  examples < FEW_EXAMPLES
    ? [`There are only ${whole(examples)} test examples, so only large differences can show.`]
    : [];

/** Sentences that put a score in its place. @param {Score} score */
export const scoreCaveats = (score) => [
  ...(score.trivial
    ? [`${trivialText(score)}${score.trivial.is_beaten ? '' : ': this is not clearly better'}.`]
    : []),
  ...fewExamplesText(score.examples),
];

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat('en-GB').format(names);

/** A control's options that are their own labels. @param {number[]} values @param {(value: number) => string} [label] @returns {Option[]} */
export const numbers = (values, label = String) => values.map((value) => [value, label(value)]);
