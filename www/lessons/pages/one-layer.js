import { html } from 'lit/html.js';
import { classesOf } from '../../widgets/classes.js';
import { errorCard, lossCard } from '../../widgets/curves.js';
import { WEIGHT_RAMP } from '../../widgets/filters.js';
import { percent } from '../../widgets/format.js';
import { flowOf, hourglass } from '../../widgets/hourglass.js';
import { captioned, columns, fitted, mainFigure, note, pane, seriesColor } from '../../widgets/layout.js';
import { grid, squareAxes } from '../../widgets/plane.js';
import { plot } from '../../widgets/plot.js';
import { measuredAt, scoreFigures } from '../../widgets/scores.js';
import { oneTile, tileGrid } from '../../widgets/tiles.js';
import design, { pointsRight, XOR } from '../experiments/one-layer.js';
import { anotherButton, specimenOf } from '../specimens.js';

/** @import { Lesson, LessonState } from '../state.js' */
/** @import { Run } from '../../runs/run.js' */
/** @import { Mark } from '../../widgets/marks.js' */

const MAX_TEMPLATES = 10;
const CELLS = 41;
const PLANE = grid(-0.5, 1.5, CELLS);

/** @param {Run} run @returns {Mark[]} */
function xorMarks(run) {
  const probabilities = run.peek('surface', [PLANE.flat()], 'surface');
  const { points = [], point_labels: labels = [] } = XOR.data ?? {};
  return [0, 1].flatMap((label) => {
    const [color, own] = [seriesColor(label), points.filter((_, index) => labels[index] === label)];
    const shade = (/** @type {number} */ index) =>
      0.04 + Math.max(0, (probabilities?.[2 * index + label] ?? 0) - 0.5) * 0.8;
    return [
      {
        kind: 'cells',
        color,
        size: 2 / (CELLS - 1),
        points: PLANE.map(([x, y], index) => [x, y, shade(index)]),
      },
      { kind: 'dots', color, size: 11, points: own },
      { kind: 'glyphs', color: '--card', text: `${label}`, points: own },
    ];
  });
}

/** @param {LessonState} state */
function neuronPane(state) {
  const [[run], specimen] = [state.runs, specimenOf(state)];
  const classes = classesOf(run).slice(0, MAX_TEMPLATES);
  const tiles = run.peek('filters', [1, classes.length, 'unit-norm'])?.tiles;
  const probabilities = flowOf(run, { specimen })?.probabilities ?? [];
  const neuron = Math.min(state.display.neuron ?? specimen?.label ?? 0, classes.length - 1);
  const [image, weights] = [oneTile('The input', specimen?.tiles), oneTile('The weights', tiles, neuron)];
  const template = (/** @type {(typeof classes)[0]} */ { mark }, /** @type {number} */ index) =>
    html`<button class="picture template" aria-pressed=${index === neuron ? 'true' : 'false'} @click=${() => state.show({ neuron: index })}>
      ${tileGrid(`The weights of class ${mark}`, { tiles, across: 1, down: 1, first: index }, 'filters')}<b>${mark}</b>${percent(probabilities[index], 0)}
    </button>`;
  return pane(
    2.1,
    `The neuron for “${classes[neuron].name}”`,
    fitted(
      2.55,
      captioned([
        ['the pixels', image],
        ['× its weights', weights],
        ['= what it adds up', html`<div class="through">${weights}${image}</div>`],
      ]),
    ),
    html`<div class="captioned templates">${classes.map(template)}</div>`,
  );
}

/** @type {Lesson} */
export default {
  ...design,
  text: ({ item }) => [
    `A neuron multiplies each pixel by a weight, and adds up. Lay its weights out like the pixels, and you see what it looks for: ink on the bright parts raises its sum, and ink on the dark parts lowers it.`,
    `One neuron for each class, and the largest sum wins. But a sum cuts the space of ${item}s with one straight edge, and some problems need two.`,
  ],
  guess: 'What will the weights of the neuron for 0 look like in the middle?',
  machine: (state) =>
    hourglass(state.runs[0], {
      specimen: specimenOf(state),
      focus: 'head',
      remark: 'No code yet: pixels go straight to the answer.',
    }),
  formula: ['p = softmax ( W x + b )', 'J = − mean log p_label'],
  symbols: {
    x: ['input', 'the pixels'],
    W: ['head', 'a row of weights for each class'],
    b: ['head', 'biases'],
    softmax: ['input', 'turns the sums into'],
    p: ['output', 'probabilities'],
    J: ['loss', 'the loss, which training lowers'],
  },
  why: 'No straight line parts XOR’s two 1s from its two 0s. Each hidden neuron adds a line, and the next layer combines them.',
  today:
    'This is the last layer of nearly every classifier, and of every language model, which has one such neuron for each word. On frozen features it is called a linear probe, and later lessons use it to judge codes.',
  sources: ['Rosenblatt, The Perceptron (1958).', 'Minsky and Papert, Perceptrons (1969).'],

  figure(state) {
    const surfaces = state.runs.slice(1).map((run) => [
      fitted(
        1,
        plot({
          ...squareAxes(-0.5, 1.5),
          alt: `${run.name}: the answer at each place`,
          marks: xorMarks(run),
        }),
      ),
      note(
        `${run.name.replace('XOR, ', '')}: ${run.score ? `${pointsRight(run.score)} ${measuredAt(run)}` : 'not trained yet'}`,
      ),
    ]);
    return mainFigure(
      'A neuron is a picture',
      [neuronPane(state), pane(1, 'XOR: is exactly one input on?', surfaces)],
      {
        tools: anotherButton(state),
        caption: html`${WEIGHT_RAMP} Choose a neuron; under each is its probability.`,
      },
    );
  },
  details: ({ runs: [digits, ...xors] }) =>
    columns(
      errorCard([digits], { caption: scoreFigures(digits, 'Test error') }),
      lossCard(xors, 'Guessing gives a loss of log 2, about 0.69.'),
    ),
};
