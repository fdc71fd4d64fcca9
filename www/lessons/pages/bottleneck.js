import { html } from 'lit/html.js';
import { rasterised } from '../../runs/drawings.js';
import { codeMap, mapOf } from '../../widgets/code-map.js';
import { percent, whole } from '../../widgets/format.js';
import { hourglass } from '../../widgets/hourglass.js';
import { quietButton } from '../../widgets/inputs.js';
import { bySize, card, fitted, mainFigure, note, pane, panels } from '../../widgets/layout.js';
import { hasLine, pad } from '../../widgets/pad.js';
import { evenly } from '../../widgets/plane.js';
import { shownExamples } from '../../widgets/restorations.js';
import { datedScore } from '../../widgets/scores.js';
import { strips } from '../../widgets/tiles.js';
import design, { codesOf } from '../experiments/bottleneck.js';

/** @import { Lesson, LessonState } from '../state.js' */
/** @import { Run } from '../../runs/run.js' */
/** @import { Mark } from '../../widgets/marks.js' */

const [STEPS, MAX_ZOOM, BASIS] = [8, 8, 10];

/** Two test images to start between, and then wherever the visitor drags. @param {LessonState} state */
function journey({ runs, marks }) {
  const [, first, , second] = mapOf(runs[3])?.codes ?? [];
  return { from: marks.from ?? first, to: marks.to ?? second };
}

/** @param {LessonState} state */
function mapPane(state) {
  const [run, { zoom = 1, around }, { strokes }] = [state.runs[3], state.marks, state.display];
  const { from, to } = journey(state);
  const drawn = hasLine(strokes) && state.data.side === 28 ? rasterised(strokes) : undefined;
  const landed = drawn && run.peek('encode', [drawn.pixels], 'drawn');
  /** @type {Mark[]} */
  const marks = [
    { kind: 'paths', color: '--chalk', points: from ? [[...from, ...to]] : [] },
    { kind: 'rings', color: '--chalk', size: 12, points: landed ? [[...landed.values]] : [] },
  ];
  /** @type {NonNullable<Parameters<typeof codeMap>[1]>['onPoint']} */
  const onPoint = (point, isPressed, isStart) =>
    isPressed && state.mark({ to: point, ...(isStart && { from: point }) });
  return pane(1, '', fitted(1, codeMap(run, { zoom, around, marks, onPoint })));
}

/** @param {LessonState} state */
function rebuiltPane(state) {
  const [{ runs, made, data }, { from, to }] = [state, journey(state)];
  const rows = runs
    .slice(0, 3)
    .map((run) => run.peek('restorations', [run.recipe?.layers?.length ?? 1, STEPS]));
  const places =
    from &&
    evenly(0, 1, STEPS).flatMap((share) =>
      [0, 1].map((axis) => from[axis] + share * (to[axis] - from[axis])),
    );
  const named = (/** @type {Run} */ run) => html`${run.name} <b class="figure-value">${datedScore(run)}</b>`;
  const sketch = html`<div class="sketch"><div class="slate">${pad({ strokes: state.display.strokes, hint: 'Draw', onChange: (strokes) => state.show({ strokes }) })}</div>
    <div>${note('Your drawing lands on the map as a ring.')}<button class="quiet" data-testid="clear" @click=${() => state.show({ strokes: [] })}>Clear</button></div></div>`;
  return pane(
    1.45,
    `${shownExamples(runs[0]).replace('t', 'T')} rebuilt from ${codesOf(made.codes, data)} numbers, and the error`,
    fitted(
      2.12,
      strips(
        [
          ['Input', rows[0]?.clean],
          ...rows.map((row, arm) => /** @type {const} */ ([named(runs[arm]), row?.restored])),
          ['Along your line', places && runs[3].peek('decode', [places], 'line')],
        ],
        STEPS,
      ),
    ),
    data.fingerprint ? '' : sketch,
  );
}

/** @param {Run} pca @param {Run} linear */
function basisCard(pca, linear) {
  const directions = linear.peek('directions', []);
  const inside = directions && pca.hasStarted ? pca.peek('shareInside', [directions], 'inside') : undefined;
  return card(
    'What each number of the code draws',
    strips(
      [pca, linear].map((run) => [run.name, run.peek('basis', [BASIS])]),
      BASIS,
    ),
    {
      caption: `The pictures differ, and yet ${percent(inside, 1)} of the linear autoencoder’s lie in the space that PCA’s span. Any mixture of PCA’s directions rebuilds equally well, so training has no reason to unmix them.`,
    },
  );
}

/** @type {Lesson} */
export default {
  ...design,
  text: ({ side, item }) => [
    `An autoencoder is trained to output its own input. Its encoder squeezes ${whole(side ** 2)} pixels into a short code, also called the latent representation, and its decoder rebuilds the ${item} from that alone.`,
    `If both are linear, the best code is that of principal component analysis (PCA): the closest flat sheet. But ${item}s lie near a curved surface, a manifold, which deeper layers can follow.`,
  ],
  guess: 'Can a linear autoencoder, with enough training, beat PCA?',
  machine: ({ runs }) =>
    hourglass(runs[2], { focus: 'code', remark: 'The narrow waist: too small to copy through.' }),
  formula: ['h = f ( x ) ,  r = g ( h )', 'error = ‖ x − r ‖^2'],
  symbols: {
    x: ['input', 'the input'],
    f: ['encoder', 'the encoder'],
    h: ['code', 'the code'],
    g: ['decoder', 'the decoder'],
    r: ['output', 'the output'],
    error: ['loss', 'the sum of each pixel’s squared difference'],
  },
  why: 'A linear decoder can only mix fixed pictures, and PCA’s are the best ones. A deep decoder can bend.',
  today:
    'Image generators such as Stable Diffusion first squeeze a picture through an autoencoder, and then do all their work on the code. Neural audio codecs do the same for sound.',
  sources: [
    'Baldi and Hornik, Neural Networks and Principal Component Analysis (1989).',
    'Hinton and Salakhutdinov, Reducing the Dimensionality of Data with Neural Networks (2006).',
  ],
  display: { strokes: [] },

  figure(state) {
    const { zoom = 1 } = state.marks;
    const zoomBy = (/** @type {number} */ factor) =>
      state.mark({ zoom: Math.min(MAX_ZOOM, Math.max(1, zoom * factor)), around: journey(state).to });
    return mainFigure(`Every ${state.data.item}, in two numbers`, [mapPane(state), rebuiltPane(state)], {
      tools: [quietButton('Zoom in', () => zoomBy(2)), quietButton('Zoom out', () => zoomBy(0.5))],
      caption: `Drag across the map. Each dot is one of the ${shownExamples(state.runs[3])}${state.data.classes ? ', coloured by its label' : ''}. Behind them is what each place decodes to.`,
    });
  },
  details: ({ runs }) => [
    basisCard(runs[0], runs[1]),
    card(
      'Two numbers: flat against curved',
      panels(
        [4, 3].map((arm) => ({
          title: runs[arm].name,
          content: codeMap(runs[arm]),
          caption: html`Error ${datedScore(runs[arm])}`,
        })),
        { across: bySize(2, 3) },
      ),
    ),
  ],
};
