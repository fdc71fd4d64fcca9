import { html } from 'lit/html.js';
import { address } from '../widgets/address.js';
import { errorCard, stagesCard } from '../widgets/curves.js';
import { scoreText } from '../widgets/format.js';
import { card, columns, note } from '../widgets/layout.js';
import { mistakeCards } from '../widgets/mistakes.js';
import { datedScore, scoreFigures } from '../widgets/scores.js';
import { layerFilters, stackDiagram } from '../widgets/stack.js';
import design, { headStage } from './experiments/stack.js';
import { preset } from './presets.js';
import { allTests, upTo } from './wording.js';

/** @import { Lesson } from './state.js' */
/** @import { Run } from '../runs/run.js' */

/** The head's score on frozen features, once its stage is over. @param {Run} run */
const frozenScore = ({ history, outline, progress }) =>
  history.measurements.findLast(({ stage }) => stage === headStage(outline) && stage !== progress?.stage)
    ?.test;

/** @type {Lesson} */
export default {
  ...design,
  question: 'How do autoencoders become a classifier?',
  text: [
    'Train one denoising autoencoder on the pixels. Freeze it, and train the next on its codes, and so on up. None of this needs a label.',
    'Then put a small classifier, the head, on the top code. Last, unfreeze everything and back-propagate through the whole stack: fine-tuning.',
  ],
  formula: ['h_l = f ( W_l h_l−1 + b_l )', 'p = softmax ( V h_L + c )'],
  knobs: ({ settings, nextData }) =>
    note(
      settings.preset === 'classic'
        ? `The thesis’s three sigmoid layers at class size: 256 units each, on ${upTo(10_000, nextData)}.`
        : `The modern way: two ReLU layers, Adam and random warps of the same ${upTo(10_000, nextData)}.`,
    ),
  keepsRunning: true,

  figure: ({ runs: [run, onPixels], made }) => [
    card('The stack', [
      stackDiagram(run),
      scoreFigures(run, 'Test error', [
        ['Before fine-tuning', scoreText(frozenScore(run))],
        ['The same head on the pixels', datedScore(onPixels)],
      ]),
    ]),
    layerFilters(run, preset(made.preset).layers?.length ?? 0),
  ],

  details: ({ runs: [run], data }) => [
    columns(
      stagesCard(run),
      errorCard([run], { caption: `On ${allTests(data)}: first the head alone, then fine-tuning.` }),
    ),
    mistakeCards(run),
    data.fingerprint
      ? ''
      : html`<p><a href=${address('draw', { model: 'stack' })}>Let this network read your handwriting</a>, even while it trains.</p>`,
  ],
};
