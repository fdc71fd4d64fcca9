import { html } from 'lit/html.js';
import { classesOf } from '../widgets/classes.js';
import { errorCard, lossCard } from '../widgets/curves.js';
import { WEIGHT_KEY, WEIGHT_RAMP } from '../widgets/filters.js';
import { bySize, card, columns, panels, seriesColor } from '../widgets/layout.js';
import { grid, squareAxes } from '../widgets/plane.js';
import { legend, plot } from '../widgets/plot.js';
import { measuredAt, scoreFigures } from '../widgets/scores.js';
import { captionedTiles, filterGrid } from '../widgets/tiles.js';
import design, { pointsRight, XOR } from './experiments/one-layer.js';

/** @import { Lesson } from './state.js' */
/** @import { Run } from '../runs/run.js' */
/** @import { Mark } from '../widgets/marks.js' */

const MAX_TEMPLATES = 30;
const CELLS = 41;
const PLANE = grid(-0.5, 1.5, CELLS);

/** @param {Run} run @returns {Mark[]} */
function xorMarks(run) {
  const probabilities = run.peek('surface', [PLANE.flat()], 'surface');
  const { points = [], point_labels: labels = [] } = XOR.data ?? {};
  return [0, 1].flatMap((label) => {
    const [color, own] = [seriesColor(label), points.filter((_, index) => labels[index] === label)];
    const shade = (/** @type {number} */ index) =>
      Math.max(0, (probabilities?.[2 * index + label] ?? 0) - 0.5) * 0.8;
    return [
      {
        kind: 'cells',
        color,
        size: 2 / (CELLS - 1),
        points: PLANE.map(([x, y], index) => [x, y, shade(index)]),
      },
      { kind: 'dots', color, size: 11, points: own, name: `XOR is ${label}` },
      { kind: 'glyphs', color: '--card', text: `${label}`, points: own },
    ];
  });
}

/** @param {Run} run */
const verdict = (run) => (run.score ? `${pointsRight(run.score)} ${measuredAt(run)}` : 'Not trained yet');

/** @type {Lesson} */
export default {
  ...design,
  question: 'What can one layer learn, and what can it not?',
  text: ({ fingerprint, classes }) => [
    `Logistic regression gives each ${fingerprint ? 'class' : 'digit'} one weight for each pixel, adds up the evidence, and picks the largest sum. Its weights are ${fingerprint ? classes : 'ten'} templates that you can look at.`,
    'A sum can only cut the input space with a straight edge. XOR needs two cuts, and so it needs a hidden layer.',
  ],
  formula: ['p = softmax ( W x + b )', 'J = − mean log p_label'],

  figure({ runs: [digits, ...xors], data }) {
    const across = bySize(5, 10);
    const count = Math.min(data.classes, MAX_TEMPLATES);
    const tiles = digits.peek('filters', [1, count, 'unit-norm'])?.tiles;
    const names = classesOf(digits)
      .slice(0, count)
      .map(({ name }) => name);
    const title =
      count < data.classes ? `The first ${count} of ${data.classes} templates` : 'A template for each class';
    const surfaces = xors.map((run) => ({
      title: run.name,
      content: plot({ ...squareAxes(-0.5, 1.5), marks: xorMarks(run) }),
      caption: verdict(run),
    }));
    return [
      card(
        data.fingerprint ? title : 'The ten templates, 0 to 9',
        [
          data.fingerprint
            ? captionedTiles('Templates', tiles, names, across, 'filters')
            : filterGrid('Template', { tiles, across, down: 10 / across }),
          scoreFigures(digits, 'Test error'),
        ],
        { caption: data.fingerprint ? WEIGHT_RAMP : WEIGHT_KEY },
      ),
      card(
        'XOR',
        [html`<div class="narrow">${panels(surfaces, { isWide: true })}</div>`, legend(xorMarks(xors[0]))],
        {
          caption:
            'The shade shows which answer the model gives there, and how firmly. No shade is fifty-fifty.',
        },
      ),
    ];
  },
  details: ({ runs: [digits, ...xors] }) =>
    columns(errorCard([digits]), lossCard(xors, 'Guessing gives a loss of log 2, about 0.69.')),
};
