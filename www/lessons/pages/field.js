import { html } from 'lit/html.js';
import { lossCard } from '../../widgets/curves.js';
import { hourglass } from '../../widgets/hourglass.js';
import { quietButton } from '../../widgets/inputs.js';
import { fitted, mainFigure, pane, seriesColor } from '../../widgets/layout.js';
import { evenly, grid, squareAxes } from '../../widgets/plane.js';
import { legend, plot } from '../../widgets/plot.js';
import design, { MAX_POINTS, PEAKS, RING, readPoints, writePoints } from '../experiments/field.js';

/** @import { Lesson, LessonState } from '../state.js' */
/** @import { Mark } from '../../widgets/marks.js' */

const EDGE = 1.5;
const LINE = evenly(-EDGE, EDGE, 121);
const [ARROWS, CELLS, PARTICLES] = [grid(-1.4, 1.4, 13), 45, grid(-1.3, 1.3, 6)];
const PLANE = grid(-EDGE, EDGE, CELLS);
const [LEAST_GAP, WALK] = [0.06, 12];

/** The runs in one dimension or two, the chosen regulariser's first. @param {LessonState} state @param {number} width */
const armsIn = ({ runs }, width) =>
  runs
    .filter(({ outline }) => outline?.width === width)
    .map((run) => {
      const isNoise = !run.recipe?.layers?.[0].jacobian;
      return { run, name: isNoise ? 'Noise' : 'Penalty', color: seriesColor(isNoise ? 0 : 1) };
    });

/** @param {LessonState} state */
function linePane(state) {
  const arms = armsIn(state, 1);
  const curve = (/** @type {Float32Array | undefined} */ field) =>
    field ? LINE.map((x, index) => [x, x + field[index]]) : [];
  /** @type {Mark[]} */
  const marks = [
    {
      kind: 'line',
      name: 'Ideal',
      color: '--muted',
      isDashed: true,
      points: curve(arms[0]?.run.peek('idealField', [state.made.sigma, LINE], 'ideal')),
    },
    ...arms.map(
      ({ run, name, color }) =>
        /** @type {Mark} */ ({
          kind: 'line',
          name,
          color,
          points: curve(run.peek('field', [LINE], 'field')),
        }),
    ),
    { kind: 'dots', name: 'Data', color: '--ink', size: 5, points: PEAKS.map(([x]) => [x, x]) },
  ];
  return pane(
    1,
    'On a line: three points of data',
    plot({ ...squareAxes(-EDGE, EDGE, ['Input x', 'Output r(x)']), shape: 'fill', marks }),
    legend(marks),
  );
}

/** @param {LessonState} state */
function planePane(state) {
  const { settings, made, display } = state;
  const points = readPoints(settings.points);
  // The arrows of other points would be a result that never happened.
  const arms = made.points === settings.points ? armsIn(state, 2) : [];
  const density = arms[0]?.run.peek('density', [made.sigma, PLANE.flat()], 'density') ?? [];
  const walk = display.hasParticles ? arms[0]?.run.peek('walk', [PARTICLES.flat(), WALK], 'walk') : undefined;
  const pathOf = (/** @type {number} */ particle) =>
    [...(walk ?? [])].filter((_, at) => (at >> 1) % PARTICLES.length === particle);
  /** @param {(typeof arms)[0]} arm @returns {Mark} */
  function arrows({ run, name, color }) {
    const field = run.peek('field', [ARROWS.flat()], 'field');
    return {
      kind: 'arrows',
      name,
      color,
      size: 0.19,
      opacity: walk ? 0.3 : 1,
      points: field ? ARROWS.map((at, index) => [...at, field[2 * index], field[2 * index + 1]]) : [],
    };
  }
  /** @type {Mark[]} */
  const marks = [
    {
      kind: 'cells',
      color: '--code',
      size: (2 * EDGE) / (CELLS - 1),
      points: PLANE.map((at, index) => [...at, 0.05 + 0.4 * (density[index] ?? 0)]),
    },
    ...arms.toReversed().map(arrows),
    { kind: 'dots', name: 'Data', color: '--ink', size: 2, points },
    { kind: 'paths', color: '--loss', points: walk ? PARTICLES.map((_, particle) => pathOf(particle)) : [] },
  ];
  /** @param {number[]} point @param {boolean} isPressed */
  function onPoint([x, y], isPressed) {
    const isNew = points.every(([u, v]) => Math.hypot(x - u, y - v) > LEAST_GAP);
    if (isPressed && isNew && points.length < MAX_POINTS)
      state.set({ points: writePoints([...points, [x, y]]) });
  }
  const chart = {
    ...squareAxes(-EDGE, EDGE),
    alt: 'Arrows r(x) − x over the density of the points',
    marks,
    ...(display.isDrawing && { onPoint, holdsTouch: true }),
  };
  return arms.length > 0
    ? pane(1, 'In a plane: arrows r(x) − x, over the density', fitted(1, plot(chart)))
    : pane(
        1,
        'Your points: Train to see the arrows',
        fitted(1, html`<div class="current">${plot(chart)}</div>`),
      );
}

/** @param {LessonState} state @param {string} name @param {string} label */
const toggle = (state, name, label) =>
  html`<label class="pick note"><input type="checkbox" .checked=${state.display[name]} @change=${() => state.show({ [name]: !state.display[name] })} />${label}</label>`;

/** @type {Lesson} */
export default {
  ...design,
  text: [
    'Shrink a picture to one or two numbers, and we can see a denoiser whole. Data lies near a curve, its manifold, and noise knocks points off it. The best repair moves each point back to where data is dense.',
    'So the arrow from input to output points uphill on the density. Small noise acts like a penalty on the output’s slope, its Jacobian, so we train one network each way.',
  ],
  guess: 'Where should a point halfway between two clusters go?',
  machine: ({ runs, made }) =>
    hourglass(runs[1] ?? runs[0], {
      feed: made.method === 'noise' ? { corruption: { kind: 'gaussian', level: made.sigma } } : {},
      focus: 'decoder',
      remark: 'The arrow is the output minus the input.',
    }),
  formula: ['r ( x ) − x = σ^2 ∇ log p ( x )'],
  symbols: {
    x: ['input', 'a point'],
    r: ['output', 'its ideal repair'],
    σ: ['noise', 'the noise’s size'],
    p: ['code', 'the density, blurred by the noise'],
    '∇': ['input', 'the uphill direction'],
  },
  why: 'The best guess at a clean point is the average of the data that could have led to the noisy one.',
  today:
    'The uphill direction is called the score. Follow it from pure noise, adding a little noise at each step, and you have a diffusion model: the last lesson does that with digits.',
  sources: [
    'Alain and Bengio, What Regularized Auto-Encoders Learn from the Data-Generating Distribution (2014). Shin (2015) restates it as Theorem 1 and Figure 3.3.',
    'Vincent, A Connection Between Score Matching and Denoising Autoencoders (2011).',
  ],
  knobs: (state) =>
    html`<div>${quietButton('Clear the points', () => state.set({ points: '' }))}${quietButton('Ring', () => state.set({ points: RING }))}</div>`,
  // Off at first on a touch screen, where a swipe is more likely meant to scroll.
  display: { isDrawing: !matchMedia('(pointer: coarse)').matches, hasParticles: false },
  figure: (state) =>
    mainFigure('A denoiser points uphill', [planePane(state), linePane(state)], {
      tools: [
        toggle(state, 'hasParticles', 'Release particles'),
        toggle(state, 'isDrawing', 'Draw to add points'),
      ],
    }),
  details: ({ runs }) => lossCard(runs),
};
