import { html } from 'lit/html.js';
import { lossCard } from '../widgets/curves.js';
import { columns, seriesColor } from '../widgets/layout.js';
import { evenly, grid, squareAxes } from '../widgets/plane.js';
import { chartCard } from '../widgets/plot.js';
import design, { MAX_POINTS, PEAKS, RING, readPoints, writePoints } from './experiments/field.js';

/** @import { Lesson, LessonState } from './state.js' */
/** @import { Mark } from '../widgets/marks.js' */

const EDGE = 1.5;
const LINE = evenly(-EDGE, EDGE, 121);
const ARROWS = grid(-1.4, 1.4, 15);
const LEAST_GAP = 0.06;
const [LEARNT, IDEAL] = [seriesColor(0), seriesColor(1)];

/** @param {LessonState} state */
function lineCard({ runs: [run], made }) {
  const curve = (/** @type {Float32Array | undefined} */ field) =>
    field ? LINE.map((x, index) => [x, x + field[index]]) : [];
  /** @type {Mark[]} */
  const marks = [
    {
      kind: 'line',
      name: 'Copying, r(x) = x',
      color: '--muted',
      isDashed: true,
      points: LINE.map((x) => [x, x]),
    },
    {
      kind: 'line',
      name: 'Ideal',
      color: IDEAL,
      points: curve(run.peek('idealField', [made.sigma, LINE], 'ideal')),
    },
    {
      kind: 'line',
      name: 'Learnt',
      color: LEARNT,
      points: curve(run.hasStarted ? run.peek('field', [LINE], 'field') : undefined),
    },
    { kind: 'dots', name: 'Data', color: '--ink', size: 5, points: PEAKS.map(([x]) => [x, x]) },
  ];
  return chartCard(
    'One dimension',
    { ...squareAxes(-EDGE, EDGE, ['Input x', 'Output r(x)']), marks },
    'After the thesis’s Figure 3.3, which is from Alain and Bengio. The ideal is flat near the data, and steep between.',
  );
}

/** @param {LessonState} state */
function planeCard(state) {
  const [run, points] = [state.runs[1], readPoints(state.settings.points)];
  // The arrows of other points would be a result that never happened.
  const isOfThese = run?.hasStarted && state.made.points === state.settings.points;
  const field = isOfThese ? run.peek('field', [ARROWS.flat()], 'field') : undefined;
  /** @type {Mark[]} */
  const marks = [
    {
      kind: 'arrows',
      name: 'r(x) − x',
      color: LEARNT,
      size: 0.17,
      points: field ? ARROWS.map((at, index) => [...at, field[2 * index], field[2 * index + 1]]) : [],
    },
    { kind: 'dots', name: 'Data', color: '--ink', size: 2.5, points },
  ];
  /** @param {number[]} point @param {boolean} isPressed */
  function onPoint([x, y], isPressed) {
    const isNew = points.every(([u, v]) => Math.hypot(x - u, y - v) > LEAST_GAP);
    if (isPressed && isNew && points.length < MAX_POINTS)
      state.set({ points: writePoints([...points, [x, y]]) });
  }
  const { isDrawing } = state.display;
  const toggle = html`<label class="pick"><input type="checkbox" .checked=${isDrawing} @change=${() => state.show({ isDrawing: !isDrawing })} />Draw on it to add points</label>`;
  const chart = {
    ...squareAxes(-EDGE, EDGE),
    marks,
    empty: 'Draw some points',
    ...(isDrawing && { onPoint, holdsTouch: true }),
  };
  return chartCard('Two dimensions', chart, [toggle, 'Long arrows are shortened to fit.']);
}

/** @type {Lesson} */
export default {
  ...design,
  question: 'What does a denoiser know about the data?',
  text: [
    'To undo noise, the best guess moves a point back to where data is likely. So an ideal denoiser’s arrows r(x) − x point uphill on the data’s density p, blurred by the noise: it knows the shape of the data.',
    'Alain and Bengio showed that small noise acts like a penalty on the slope of r, which is the thesis’s Theorem 1. The two agree only as σ shrinks.',
  ],
  formula: ['r ( x ) − x = σ^2 ∇ log p_σ ( x )', 'J ≈ 1//2 ‖ r − x ‖^2 + σ^2//2 ‖ ∂·r//∂·x ‖^2'],
  knobs: (state) =>
    html`<div class="row"><button @click=${() => state.set({ points: '' })}>Clear the points</button><button @click=${() => state.set({ points: RING })}>Bring the ring back</button></div>`,

  // Off at first on a touch screen, where a swipe is more likely meant to scroll.
  display: { isDrawing: !matchMedia('(pointer: coarse)').matches },
  figure: (state) => columns(lineCard(state), planeCard(state)),
  details: ({ runs }) => lossCard(runs),
};
