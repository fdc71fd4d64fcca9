import { html } from 'lit/html.js';
import { lossCard } from '../../widgets/curves.js';
import { fixed, numbers } from '../../widgets/format.js';
import { hourglass } from '../../widgets/hourglass.js';
import { quietButton, slider } from '../../widgets/inputs.js';
import { captioned, fitted, mainFigure, note, pane } from '../../widgets/layout.js';
import { evenly } from '../../widgets/plane.js';
import { oneTile, tileGrid } from '../../widgets/tiles.js';
import design, { STEPS } from '../experiments/diffusion.js';

/** @import { Lesson, LessonState } from '../state.js' */

const [ACROSS, DOWN] = [10, 4];
const FILM = [1, 5, 9, 13, 17, STEPS];
/** Samples are the lesson, so they may take this share of the training time. */
const SHARE = 0.04;

/** @param {LessonState} state @param {number} arm */
const samplesOf = ({ runs, display }, arm) =>
  runs[arm].peek(
    'sample',
    [{ count: ACROSS * (arm === 0 ? DOWN : 2), steps: STEPS, seed: display.draw, keepsSteps: false }],
    'sheet',
    SHARE,
  );

/** The steps that led to the chosen sample. Each is a sheet, in which that sample comes last. @param {LessonState} state */
function stepsOf({ runs, display }) {
  const options = { count: display.chosen + 1, steps: STEPS, seed: display.draw, keepsSteps: true };
  return runs[0].peek('sample', [options], 'steps', SHARE / 4)?.steps ?? [];
}

/** @param {LessonState} state */
function figure(state) {
  const [{ runs, display }, steps] = [state, stepsOf(state)];
  /** @param {'noisy' | 'guess'} kind @param {number} step counted from one */
  const still = (kind, step) =>
    oneTile(`Step ${step}: the ${kind} image`, steps[step - 1]?.[kind], (steps[0]?.noisy.count ?? 1) - 1);
  const film = /** @type {const} */ (['noisy', 'guess']).map(
    (kind) => html`<div class="captioned film">${FILM.map((step) => still(kind, step))}</div>`,
  );
  /** @param {MouseEvent} event */
  function choose({ currentTarget, clientX, clientY, detail }) {
    const { x, y, width, height } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    const place =
      Math.floor((DOWN * (clientY - y)) / height) * ACROSS + Math.floor((ACROSS * (clientX - x)) / width);
    // A click from the keyboard has no place, and takes the next.
    state.show({ chosen: (detail > 0 ? place : display.chosen + 1) % (ACROSS * DOWN) });
  }
  const sheet = html`<button class="picture" aria-label="Follow another sample" @click=${choose}>${tileGrid('Samples', { tiles: samplesOf(state, 0)?.images, ring: display.chosen, across: ACROSS, down: DOWN }, 'samples')}</button>`;
  const rival = tileGrid('The rival’s samples', {
    tiles: samplesOf(state, 1)?.images,
    across: ACROSS,
    down: 2,
  });
  const pair = captioned([
    [`noisy, σ = ${fixed(steps[display.step - 1]?.level)}`, still('noisy', display.step)],
    ['the guess', still('guess', display.step)],
  ]);
  const scrubber = slider('Step', numbers(evenly(1, STEPS, STEPS)), display.step, (step) =>
    state.show({ step }),
  );
  return mainFigure(
    `New ${state.data.item}s, out of noise`,
    [
      pane(1.9, `${runs[0].name}: choose one`, fitted(1.5, [sheet, html`<h3>${runs[1].name}</h3>`, rival])),
      pane(
        1,
        'How it was drawn',
        fitted(1.7, pair),
        scrubber,
        film,
        note('From the first step to the last.'),
      ),
    ],
    { tools: quietButton('Draw again', () => state.show({ draw: display.draw + 1 })) },
  );
}

/** @type {Lesson} */
export default {
  ...design,
  text: ({ item, classes }) => [
    `Train a denoising autoencoder on every strength of noise, from a light haze to a blizzard${classes > 1 ? ', and tell it the class' : ''}. Then hand it pure noise. Its guess at the clean ${item} is a blur: the average of all that might be there.`,
    'Move a little towards that guess, and ask again. With each step the noise is lower, fewer images fit, and the guess is sharper. That is a diffusion model.',
  ],
  guess: 'Would training at one noise level do?',
  machine: ({ runs }) =>
    hourglass(runs[0], {
      feed: { corruption: { kind: 'gaussian', level: 1 }, label: runs[0].peek('example', [0])?.label },
      focus: 'noise',
      remark: 'The output is fed back in, again and again.',
    }),
  formula: ['z ← r + k ( z − r ) + τ √ ( 1 − k ) ε', 'k = τ^2//σ^2'],
  symbols: {
    z: ['noise', 'the noisy image'],
    r: ['output', 'the guess from it'],
    σ: ['noise', 'its noise level'],
    τ: ['noise', 'the next, lower level'],
    ε: ['noise', 'fresh noise'],
  },
  why: 'Heavy noise teaches the shape, and light noise the detail. A model of one level must guess at the rest.',
  today:
    'Many of today’s image and video generators work so. They swap in a far larger network, a text prompt for the label, and an autoencoder’s code for the pixels. The loop is alike.',
  sources: [
    'Sohl-Dickstein and others, Deep Unsupervised Learning Using Nonequilibrium Thermodynamics (2015).',
    'Song and Ermon, Generative Modeling by Estimating Gradients of the Data Distribution (2019).',
    'Ho, Jain and Abbeel, Denoising Diffusion Probabilistic Models (2020).',
  ],
  display: { draw: 1, chosen: 3, step: 9 },
  figure,
  details: ({ runs }) =>
    lossCard(runs, 'The two tasks differ, so the lower loss does not mean the better model.'),
};
