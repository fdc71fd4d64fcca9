import { html } from 'lit/html.js';
import { codeMap, mapOf } from '../../widgets/code-map.js';
import { termsCard } from '../../widgets/curves.js';
import { significant } from '../../widgets/format.js';
import { hourglass } from '../../widgets/hourglass.js';
import { quietButton } from '../../widgets/inputs.js';
import { fitted, mainFigure, note, pane } from '../../widgets/layout.js';
import { datedScore } from '../../widgets/scores.js';
import { tileGrid } from '../../widgets/tiles.js';
import design from '../experiments/vae.js';
import { anItem } from '../wording.js';

/** @import { Lesson, LessonState } from '../state.js' */

const [ACROSS, DOWN] = [8, 2];

/** The two maps are drawn at different scales. @param {import('../../runs/run.js').Run} run */
function spreadOf(run) {
  const codes = mapOf(run)?.codes.flat() ?? [];
  return codes.length > 0
    ? `Its codes run from ${significant(Math.min(...codes))} to ${significant(Math.max(...codes))}.`
    : '';
}

/** @param {LessonState} state */
function figure(state) {
  const [plain, variational, ...maps] = state.runs;
  const seed = state.display.draw;
  /** @param {string} name @param {typeof plain} run @param {'standardCodes' | 'randomCodes'} method */
  const sheet = (name, run, method) => [
    html`<h3>${name}</h3>`,
    fitted(
      ACROSS / DOWN,
      tileGrid(name, {
        tiles: run.peek(method, [ACROSS * DOWN, seed], method, 0.01),
        across: ACROSS,
        down: DOWN,
      }),
    ),
  ];
  const sheets = [
    sheet('Variational, from random codes', variational, 'standardCodes'),
    sheet('Plain, from the same codes', plain, 'standardCodes'),
    sheet('Plain, from a fitted bell curve', plain, 'randomCodes'),
  ];
  const terms = html`The variational loss on test ${state.data.item}s: <b class="part decoder">${datedScore(variational, 'rebuilding')}</b> to rebuild, and <b class="part code">${datedScore(variational, 'kl')}</b> of KL. Both are logarithms of probabilities, in nats.`;
  return mainFigure(
    'A code that can be drawn at random',
    [
      ...maps.map((run) => pane(1, run.name, fitted(0.92, [codeMap(run), note(spreadOf(run))]))),
      pane(1.1, '', sheets),
    ],
    {
      tools: quietButton('Draw again', () => state.show({ draw: seed + 1 })),
      caption: terms,
    },
  );
}

/** @type {Lesson} */
export default {
  ...design,
  text: ({ item }) => [
    `To invent ${anItem({ item })}, decode a random code. But which? A plain autoencoder puts its codes wherever it likes, at any scale, and its decoder knows only those places.`,
    'A variational autoencoder (VAE) encodes each input as a small cloud, and must rebuild it from a random point in that cloud. A second term pulls every cloud towards one standard bell curve, so that the clouds crowd together.',
  ],
  guess: 'What will the decoder draw if the pull is very strong?',
  machine: ({ runs }) =>
    hourglass(runs[1], { focus: 'code', isCloud: true, remark: 'The code is a cloud, not a point.' }),
  formula: ['h = μ + σ ⊙ ε', 'J = L ( x , g ( h ) ) + β KL'],
  symbols: {
    μ: ['encoder', 'the cloud’s middle'],
    σ: ['encoder', 'its size'],
    '⊙': ['input', 'times, entry by entry'],
    ε: ['noise', 'noise'],
    h: ['code', 'the code'],
    x: ['input', 'the input'],
    g: ['decoder', 'the decoder'],
    L: ['loss', 'the loss of rebuilding'],
    KL: ['code', 'the cloud’s mismatch with the bell curve'],
    β: ['input', 'its weight'],
  },
  why: 'The pull says in advance where the codes are. Too weak, and they stray; too strong, and they say nothing.',
  today:
    'A VAE is the first and last stage of latent diffusion models such as Stable Diffusion. With β = 1 its loss is the negative evidence lower bound, −ELBO, which bounds how improbable the model finds the data.',
  sources: [
    'Kingma and Welling, Auto-Encoding Variational Bayes (2013).',
    'Higgins and others, β-VAE (2017).',
  ],
  display: { draw: 1 },
  figure,
  details: ({ runs }) =>
    termsCard(
      runs[1],
      { reconstruction: 'Rebuilding', kl: 'β × KL' },
      'KL is what the code costs. The model pays it only where that saves more in rebuilding.',
    ),
};
