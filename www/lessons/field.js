import { html } from 'lit/html.js';
import { lossCard } from '../widgets/curves.js';
import { fixed } from '../widgets/format.js';
import { numbers } from '../widgets/inputs.js';
import { columns, seriesColor } from '../widgets/layout.js';
import { evenly, grid, squareAxes } from '../widgets/plane.js';
import { chartCard } from '../widgets/plot.js';

/** @import { Lesson, LessonState } from '../app/lesson.js' */
/** @import { Recipe } from '../engine/wasm/simd/sdae.js' */
/** @import { Mark } from '../widgets/marks.js' */

const EDGE = 1.5;
const PEAKS = [[-1], [0], [1]];
const LINE = evenly(-EDGE, EDGE, 121);
const ARROWS = grid(-1.4, 1.4, 15);
const [MAX_POINTS, LEAST_GAP] = [200, 0.06];
/** Points are repeated up to this many examples, each copy with its own noise, so that batches are full. */
const EXAMPLES = 600;
const [LEARNT, IDEAL] = [seriesColor(0), seriesColor(1)];

/** Points as the address holds them: hundredths, as in `-20.35_0.41`. @param {number[][]} points */
const write = (points) =>
  points.map((point) => point.map((value) => Math.round(100 * value)).join('.')).join('_');
/** @param {string} text */
const read = (text) =>
  [...text.matchAll(/(-?\d{1,3})\.(-?\d{1,3})/g)]
    .slice(0, MAX_POINTS)
    .map(([, x, y]) => [Number(x) / 100, Number(y) / 100]);
const RING = write(
  evenly(0.6, 2 * Math.PI - 0.6, 50).map((angle) => [0.9 * Math.cos(angle), 0.9 * Math.sin(angle)]),
);

/** @param {number[][]} points @param {Record<string, any>} settings @returns {Recipe} */
const recipe = (points, { sigma, method }) => ({
  data: {
    set: 'points',
    points: Array(Math.ceil(EXAMPLES / points.length))
      .fill(points)
      .flat(),
  },
  layers: [
    {
      units: 128,
      activation: 'tanh',
      tied: false,
      ...(method === 'noise' ? { corruption: { kind: 'gaussian', level: sigma } } : { jacobian: sigma }),
    },
  ],
  init: { scale: 8 },
  pretrain: { epochs: 1500, batch: 100, optimizer: 'adam', rate: 0.02, schedule: 'linear' },
});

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
    'After the thesis’s Figure 3.3: flat near the data, steep between.',
  );
}

/** @param {LessonState} state */
function planeCard(state) {
  const [run, points] = [state.runs[1], read(state.settings.points)];
  const field = run?.hasStarted ? run.peek('field', [ARROWS.flat()], 'field') : undefined;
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
    if (isPressed && isNew && points.length < MAX_POINTS) state.set({ points: write([...points, [x, y]]) });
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
  question: 'What does a denoiser know about the data?',
  declines: () => 'This lesson is about points in a plane, not images.',
  text: [
    'To undo noise, the best guess moves a point back to where data is likely. So the arrows r(x) − x point uphill on the data’s density p, blurred by the noise. The autoencoder has learnt the shape of the data.',
    'The thesis’s Theorem 1 says that small noise acts like a penalty on the slope of r. The two agree best when σ is small.',
  ],
  formula: ['r ( x ) − x = σ^2 ∇ log p_σ ( x )', 'J ≈ 1//2 ‖ r − x ‖^2 + σ^2//2 ‖ ∂·r//∂·x ‖^2'],
  controls: {
    sigma: {
      kind: 'slider',
      label: 'Noise σ',
      options: numbers([0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6]),
      initial: 0.3,
    },
    method: {
      kind: 'choice',
      label: 'Regulariser',
      options: [
        ['noise', 'Gaussian noise'],
        ['jacobian', 'Jacobian penalty'],
      ],
      initial: 'noise',
    },
    points: { kind: 'text', initial: RING },
  },
  knobs: (state) =>
    html`<div class="row"><button @click=${() => state.set({ points: '' })}>Clear the points</button><button @click=${() => state.set({ points: RING })}>Bring the ring back</button></div>`,
  runs: (settings) =>
    [
      { name: 'One dimension', points: PEAKS },
      { name: 'Two dimensions', points: read(settings.points) },
    ]
      .filter(({ points }) => points.length > 0)
      .map(({ name, points }) => ({ name, recipe: recipe(points, settings) })),

  // Off at first on a touch screen, where a swipe is more likely meant to scroll.
  display: { isDrawing: !matchMedia('(pointer: coarse)').matches },
  figure: (state) => columns(lineCard(state), planeCard(state)),
  details: ({ runs }) => lossCard(runs),

  conclude({ runs, made }) {
    const cosines = runs.map((run) => run.exactly('fieldAgreement', [made.sigma]));
    if (cosines.includes(undefined)) return undefined;
    const worst = Math.min(.../** @type {number[]} */ (cosines));
    const verdict =
      worst > 0.9
        ? 'points uphill on the blurred density, as the theory says'
        : worst > 0.5
          ? 'points only roughly uphill on the blurred density'
          : 'does not follow the blurred density';
    return `At σ = ${made.sigma} the learnt field ${verdict}. Near the data, its cosine with the ideal field is ${runs.map((run, index) => `${fixed(cosines[index])} in ${run.name.toLowerCase()}`).join(' and ')}, where 1 is a perfect match.`;
  },
};
