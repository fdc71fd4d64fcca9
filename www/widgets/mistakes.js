// Where a classifier goes wrong.
import { styleMap } from 'lit/directives/style-map.js';
import { html } from 'lit/html.js';
import { bySize, card, columns } from './layout.js';
import { tileGrid } from './tiles.js';

/** @import { Run } from '../engine/run.js' */
/** @import { Mistakes } from '../engine/wasm/simd/sdae.js' */

const ROWS = 3;

/** @param {Mistakes | undefined} mistakes @param {number[]} labels */
function confusionCard(mistakes, labels) {
  const wrong =
    mistakes?.confusion.flatMap((row, truth) => row.filter((_, answer) => answer !== truth)) ?? [];
  const most = Math.max(1, ...wrong);
  /** @param {number} truth @param {number} answer */
  function cell(truth, answer) {
    const count = mistakes?.confusion[truth][answer] ?? 0;
    return html`<td class=${mistakes && truth === answer ? 'right' : ''} style=${styleMap({ '--heat': count / most })}>${count || ''}</td>`;
  }
  const matrix = html`<table class="confusion">
    <thead><tr><th scope="col"><span class="visually-hidden">True digit</span></th>${labels.map((label) => html`<th scope="col">${label}</th>`)}</tr></thead>
    <tbody>
      ${labels.map((label, truth) => html`<tr><th scope="row">${label}</th>${labels.map((_, answer) => cell(truth, answer))}</tr>`)}
    </tbody>
  </table>`;
  return card('Confusion matrix', matrix, {
    caption:
      'Rows are the true digit and columns the answer. Blue is right; the deeper the orange, the more mistakes.',
  });
}

/** @param {Mistakes | undefined} mistakes @param {number} across */
function worstCard(mistakes, across) {
  const rows = Array.from({ length: ROWS }, (_, row) => {
    const first = row * across;
    const worst = Array.from({ length: across }, (_, column) => mistakes?.worst[first + column]);
    return html`<div>
      ${tileGrid('Misread digits', { tiles: mistakes?.tiles, across, down: 1, first })}
      <div class="captions">${worst.map((one) => html`<span>${one ? html`${one.label} → <b>${one.answer}</b>` : ''}</span>`)}</div>
    </div>`;
  });
  return card('Worst mistakes', rows, {
    caption: 'The test digits it was most sure of and got wrong: label → answer.',
  });
}

/** @param {Run} run */
export function mistakeCards(run) {
  const across = bySize(6, 8);
  const mistakes = run.peek('mistakes', [ROWS * across]);
  const labels = run.recipe?.data?.classes ?? [...Array(run.outline?.classes ?? 10).keys()];
  return columns(confusionCard(mistakes, labels), worstCard(mistakes, across));
}
