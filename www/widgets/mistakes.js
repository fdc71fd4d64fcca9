// Where a classifier goes wrong.
import { styleMap } from 'lit/directives/style-map.js';
import { html, nothing } from 'lit/html.js';
import { classesOf, isShort, itemOf } from './classes.js';
import { whole } from './format.js';
import { quietButton } from './inputs.js';
import { bySize, card, columns, seriesColor, table } from './layout.js';
import { plot } from './plot.js';
import { saveCsv } from './save.js';
import { measuredAt } from './scores.js';
import { captionedTiles } from './tiles.js';

/** @import { Run } from '../runs/run.js' */
/** @import { Mistakes } from '../../js/engine/wasm/simd/sdae.js' */
/** @import { Class } from './classes.js' */

const ROWS = 3;
/** With more classes than this, the counts would not fit their cells. */
const MAX_TABLE = 12;
const TICKS = 8;
const TOP_PAIRS = 5;

/** @typedef {{ truth: number, answer: number, count: number }} Cell */

/** @param {Mistakes | undefined} mistakes @param {Class[]} classes @param {number} most wrong answers in a cell */
function confusionTable(mistakes, classes, most) {
  /** @param {number} truth @param {number} answer */
  function cell(truth, answer) {
    const count = mistakes?.confusion[truth][answer] ?? 0;
    return html`<td class=${mistakes && truth === answer ? 'right' : ''} style=${styleMap({ '--heat': count / most })}>${count || ''}</td>`;
  }
  return html`<table class="confusion ${isShort(classes) ? '' : 'named'}">
    <thead><tr><th scope="col"><span class="visually-hidden">True class</span></th>${classes.map(({ mark }) => html`<th scope="col">${mark}</th>`)}</tr></thead>
    <tbody>
      ${classes.map(({ key }, truth) => html`<tr><th scope="row" title=${key}>${key}</th>${classes.map((_, answer) => cell(truth, answer))}</tr>`)}
    </tbody>
  </table>`;
}

/** @param {Cell[]} right @param {Cell[]} wrong commonest first @param {Class[]} classes */
function confusionMap(right, wrong, classes) {
  const step = Math.ceil(classes.length / TICKS);
  /** @param {string} label @param {number} sign rows run downwards */
  const axis = (label, sign) => ({
    label,
    domain: /** @type {[number, number]} */ (
      sign > 0 ? [-0.5, classes.length - 0.5] : [0.5 - classes.length, 0.5]
    ),
    ticks: classes.flatMap(({ mark }, index) =>
      index % step ? [] : [/** @type {[number, string]} */ ([sign * index, mark])],
    ),
  });
  const marks = [right, wrong].map((cells, index) => {
    const most = Math.max(1, ...cells.map(({ count }) => count));
    const points = cells.map(({ truth, answer, count }) => [answer, -truth, 0.15 + (0.85 * count) / most]);
    return { kind: /** @type {const} */ ('cells'), color: seriesColor(index), points };
  });
  const pairs = wrong
    .slice(0, TOP_PAIRS)
    .map(({ truth, answer, count }) => [`${classes[truth].name} → ${classes[answer].name}`, whole(count)]);
  return [
    html`<div class="matrix">${plot({ x: axis('Answer', 1), y: axis('True class', -1), shape: 'square', marks })}</div>`,
    pairs.length > 0 ? table(['Commonest mistakes', 'Images'], pairs) : nothing,
  ];
}

/** @param {string} title @param {Mistakes | undefined} mistakes @param {Class[]} classes */
function confusionCard(title, mistakes, classes) {
  const counts = mistakes?.confusion ?? [];
  const cells = counts.flatMap((row, truth) =>
    row.flatMap((count, answer) => (count ? [{ truth, answer, count }] : [])),
  );
  const right = cells.filter(({ truth, answer }) => truth === answer);
  const wrong = cells.filter(({ truth, answer }) => truth !== answer).sort((a, b) => b.count - a.count);
  const names = classes.map(({ name }) => name);
  const save = () =>
    saveCsv(title, [['True class', ...names], ...counts.map((row, truth) => [names[truth], ...row])]);
  return card(
    title,
    classes.length > MAX_TABLE
      ? confusionMap(right, wrong, classes)
      : confusionTable(mistakes, classes, wrong[0]?.count ?? 1),
    {
      tools: mistakes ? html`<span class="own-csv">${quietButton('CSV', save)}</span>` : nothing,
      caption:
        'Rows are the true class and columns the answer. Blue is right; the deeper the orange, the more mistakes.',
    },
  );
}

/** @param {Run} run */
export function mistakeCards(run) {
  const classes = classesOf(run);
  const areLetters = classes.every(({ name }) => name.length === 1);
  const across = areLetters ? bySize(6, 8) : bySize(4, 6);
  const mistakes = run.peek('mistakes', [ROWS * across]);
  const nameOf = (/** @type {number} */ wanted) => classes.find(({ label }) => label === wanted)?.name;
  const captions = Array.from({ length: ROWS * across }, (_, index) => {
    const one = mistakes?.worst[index];
    const gap = areLetters ? ' ' : html`<br />`;
    return one ? html`${nameOf(one.label)}${gap}→ <b>${nameOf(one.answer)}</b>` : '';
  });
  const dated = (/** @type {string} */ title) => `${title} ${measuredAt(run)}`.trim();
  return columns(
    confusionCard(dated('Confusion matrix'), mistakes, classes),
    card(
      dated('Worst mistakes'),
      captionedTiles(`Misread ${itemOf(run)}s`, mistakes?.tiles, captions, across),
      {
        caption: `The test ${itemOf(run)}s it was most sure of and got wrong: label → answer.`,
      },
    ),
  );
}
