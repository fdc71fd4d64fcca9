// A run's score as the page shows it: dated if it is old, and beside that of an answer that ignores the input.
import { html, nothing } from 'lit/html.js';
import { fixed, scoreCaveats, scoreText } from './format.js';
import { keyFigures, note } from './layout.js';

/** @import { Progress } from '../../js/engine/wasm/simd/sdae.js' */
/** @typedef {{ progress?: Progress }} Scored */

/** When the latest measurement was made, if training has gone on since. @param {Scored} run */
export const measuredAt = ({ progress }) =>
  progress?.result && !progress.is_result_current
    ? `at epoch ${fixed(progress.result.epoch, 1).replace('.0', '')}`
    : '';

/** @param {Scored} run @param {'test' | 'validation' | 'corrupted' | 'probe' | 'pixel_probe' | 'rebuilding' | 'kl' | 'negative_elbo'} [part] */
export function datedScore(run, part = 'test') {
  const score = run.progress?.result?.[part];
  const date = score && measuredAt(run);
  return html`${scoreText(score)}${date ? html` <small class="date">${date}</small>` : nothing}`;
}

/** What a reader needs to judge the test score. @param {Scored} run */
export function standing({ progress }) {
  const score = progress?.result?.test;
  if (score) return scoreCaveats(score).join(' ');
  return progress?.state === 'done' ? 'There is no score: every test image is also a training image.' : '';
}

/**
 * The test score in large type, with any `others`.
 * @param {Scored} run @param {string} label @param {Parameters<typeof keyFigures>[0]} [others]
 */
export const scoreFigures = (run, label, others = []) => [
  keyFigures([
    [`${label} ${measuredAt(run)}`.trim(), scoreText(run.progress?.result?.test), 'test-error'],
    ...others,
  ]),
  note(html`<span data-testid="standing">${standing(run) || '\u00a0'}</span>`),
];
