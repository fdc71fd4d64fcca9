import { html, nothing, svg } from 'lit/html.js';
import { confirmFirst } from '../../widgets/dialog.js';
import { percent } from '../../widgets/format.js';
import { quietButton } from '../../widgets/inputs.js';
import { note } from '../../widgets/layout.js';
import { addCorrection, corrections, insistOn, MAX_CORRECTIONS, removeCorrections } from './corrections.js';

/** @import { Drawing } from '../../../js/engine/wasm/simd/sdae.js' */
/** @import { Correction } from './corrections.js' */
/** @import { Tuning } from './tuning.js' */

/** @param {Correction} correction */
const thumbnail = (correction) =>
  html`<button class="correction" aria-label="Remove your ${correction.label}" @click=${() => removeCorrections([correction])}>
    <svg viewBox="0 0 1 1" aria-hidden="true">${correction.strokes.map((stroke) => svg`<polyline points=${stroke.join(' ')} />`)}</svg>
    ${correction.label} ✕
  </button>`;

/** @param {Tuning | undefined} tuning */
function progress(tuning) {
  if (corrections.list.length === 0)
    return 'The model learns your digits mixed with MNIST, so that it keeps what it knows.';
  if (!tuning) return 'They will be learnt when the model is ready.';
  const { run, kept, isDone } = tuning;
  if (run?.error)
    return html`${run.error.message} ${run.canRetry ? quietButton('Retry', () => run.retry()) : nothing}`;
  if (!isDone) return 'Learning your digits…';
  return kept
    ? `Learnt. The MNIST test error went from ${percent(kept.before)} to ${percent(kept.after)}.`
    : 'The reader is unchanged.';
}

/** @param {Correction} correction @param {Tuning | undefined} tuning */
function question(correction, tuning) {
  const trial = tuning?.held.get(correction.id);
  if (!trial) return nothing;
  return html`<div class="notice" role="alert" data-testid="held">
    <p>Not applied: your “${correction.label}” may look just like another digit. Learning it would take the MNIST test error from ${percent(trial.before)} to ${percent(trial.after)}.</p>
    <div class="row">
      ${thumbnail(correction)}
      <button @click=${() => removeCorrections([correction])}>Remove it</button>
      <button @click=${() => insistOn(correction)}>Apply anyway</button>
    </div>
  </div>`;
}

/** @param {Drawing | undefined} strokes what is on the pad, if it was drawn @param {Tuning | undefined} tuning */
export function teachCard(strokes, tuning) {
  const state = tuning && (tuning.isDone ? 'done' : tuning.run?.error ? 'failed' : 'training');
  const { list, isKept } = corrections;
  const isFull = list.length >= MAX_CORRECTIONS;
  const digit = (/** @type {number} */ label) =>
    html`<button aria-label="That was a ${label}" aria-disabled=${strokes && !isFull ? 'false' : 'true'}
      @click=${() => strokes && !isFull && addCorrection(strokes, label)}>${label}</button>`;
  const kept = isKept
    ? 'Kept in this browser.'
    : 'This browser will not store them, so they last until the page closes.';
  const removeAll = () =>
    confirmFirst('Remove every correction?', 'The reader goes back to how it was.', 'Remove', () =>
      removeCorrections(list),
    );
  return html`<div class="teach">
    <div class="row spread"><h3>Wrong? That was a…</h3>${list.length > 0 ? quietButton('Remove all', removeAll) : nothing}</div>
    <div class="digits">${[...Array(10).keys()].map(digit)}</div>
    <p class="note" data-testid="tuning" data-state=${state ?? nothing}>${progress(tuning)}</p>
    ${list.map((correction) => question(correction, tuning))}
    ${list.length > 0 ? [html`<div class="row">${list.filter(({ id }) => !tuning?.held.has(id)).map(thumbnail)}</div>`, note(isFull ? `${MAX_CORRECTIONS} is the limit: remove some to add more.` : kept)] : nothing}
  </div>`;
}
