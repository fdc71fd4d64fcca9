import { html, nothing, svg } from 'lit/html.js';
import { scoreText } from '../../widgets/format.js';
import { quietButton } from '../../widgets/inputs.js';
import { card, note } from '../../widgets/layout.js';
import { addCorrection, corrections, MAX_CORRECTIONS, removeCorrections } from './corrections.js';

/** @import { Run } from '../../engine/run.js' */
/** @import { Drawing } from '../../engine/wasm/simd/sdae.js' */
/** @import { Correction } from './corrections.js' */

/** A new style costs less MNIST error than this. A label that contradicts MNIST costs more. */
const FAIR_COST = 0.003;

/** @param {Correction} correction */
const thumbnail = (correction) =>
  html`<button class="correction" aria-label="Remove your ${correction.label}" @click=${() => removeCorrections([correction])}>
    <svg viewBox="0 0 1 1" aria-hidden="true">${correction.strokes.map((stroke) => svg`<polyline points=${stroke.join(' ')} />`)}</svg>
    ${correction.label} ✕
  </button>`;

/** @param {Run | undefined} tuned */
function progress(tuned) {
  if (corrections.list.length === 0)
    return 'The model learns your digits mixed with MNIST, so that it keeps what it knows.';
  if (tuned?.failure)
    return html`${tuned.failure} ${tuned.canRetry ? quietButton('Retry', () => tuned.retry()) : nothing}`;
  if (tuned?.state !== 'done')
    return tuned ? 'Learning your digits…' : 'They will be learnt when the model is ready.';
  const before = tuned.history.measurements[0].test;
  const change = `The MNIST test error went from ${scoreText(before)} to ${scoreText(tuned.score)}.`;
  const isCostly = (tuned.score?.error ?? 0) - (before?.error ?? 0) > FAIR_COST;
  return isCostly
    ? html`<b class="warning">${change} One of your drawings may look just like another digit: remove it to undo that.</b>`
    : `Learnt. ${change}`;
}

/** @param {Drawing | undefined} strokes what is on the pad, if it was drawn @param {Run | undefined} tuned */
export function teachCard(strokes, tuned) {
  const { list, isKept } = corrections;
  const isFull = list.length >= MAX_CORRECTIONS;
  const digit = (/** @type {number} */ label) =>
    html`<button aria-label="That was a ${label}" aria-disabled=${strokes && !isFull ? 'false' : 'true'}
      @click=${() => strokes && !isFull && addCorrection(strokes, label)}>${label}</button>`;
  const kept = isKept
    ? 'Kept in this browser.'
    : 'This browser will not store them, so they last until the page closes.';
  return card(
    'Wrong? That was a…',
    html`<div class="digits">${[...Array(10).keys()].map(digit)}</div>
      <p class="note" data-testid="tuning" data-state=${tuned?.state ?? nothing}>${progress(tuned)}</p>
      ${list.length > 0 ? [html`<div class="row">${list.map(thumbnail)}</div>`, note(isFull ? `${MAX_CORRECTIONS} is the limit: remove some to add more.` : kept)] : nothing}`,
    {
      isPicture: false,
      tools: list.length > 0 ? quietButton('Remove all', () => removeCorrections(list)) : nothing,
    },
  );
}
