import { html } from 'lit/html.js';
import { address } from '../app/routes.js';
import { errorCard, stagesCard } from '../widgets/curves.js';
import { compare, scoreText, whole } from '../widgets/format.js';
import { card, columns, keyFigures, note } from '../widgets/layout.js';
import { mistakeCards } from '../widgets/mistakes.js';
import { layerFilters, stackDiagram } from '../widgets/stack.js';
import { preset } from './presets.js';
import { allTests, needsLabels, upTo } from './wording.js';

/** @import { Lesson } from '../app/lesson.js' */
/** @import { Run } from '../engine/run.js' */
/** @import { Training } from '../engine/wasm/simd/sdae.js' */

/** @type {Record<string, Training>} */
const HEADS = {
  softmax: { epochs: 4, batch: 50, optimizer: 'adam', rate: 0.02, schedule: 'linear' },
  svm: { epochs: 4, batch: 50, optimizer: 'adam', rate: 0.005, schedule: 'linear', loss: 'svm' },
};

/** The head's last score on frozen features. @param {Run} run */
const frozenScore = ({ history, outline }) =>
  history.measurements.findLast(({ stage }) => outline?.stages[stage].kind === 'head')?.test;

/** @type {Lesson} */
export default {
  question: 'How do autoencoders become a classifier?',
  declines: needsLabels,
  text: [
    'Train one denoising autoencoder on the pixels. Freeze it, and train the next on its codes, and so on up. None of this needs a label.',
    'Then put a small classifier, the head, on the top code. Last, unfreeze everything and back-propagate through the whole stack: fine-tuning.',
  ],
  formula: ['h_l = f ( W_l h_l−1 + b_l )', 'p = softmax ( V h_L + c )'],
  controls: {
    preset: {
      kind: 'choice',
      label: 'Network',
      options: [
        ['classic', 'Classic'],
        ['quick', 'Quick'],
      ],
      initial: 'classic',
    },
    head: {
      kind: 'choice',
      label: 'Head on the frozen features',
      options: [
        ['softmax', 'Softmax'],
        ['svm', 'Linear SVM'],
      ],
      initial: 'softmax',
    },
  },
  knobs: ({ settings, nextData }) =>
    note(
      settings.preset === 'classic'
        ? `The thesis’s three sigmoid layers at class size: 256 units each, on ${upTo(10_000, nextData)}.`
        : `The modern way: two ReLU layers, Adam and random warps of the same ${upTo(10_000, nextData)}.`,
    ),
  runs: ({ preset: name, head }) => [{ name, recipe: { ...preset(name), head: HEADS[head] } }],
  keepsRunning: true,

  figure: ({ runs: [run], made }) => [
    card('The stack', [
      stackDiagram(run),
      keyFigures([
        ['Test error', scoreText(run.score), 'test-error'],
        ['Before fine-tuning', scoreText(frozenScore(run))],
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

  conclude({ runs: [run], made, data }) {
    const [before, after] = [frozenScore(run), run.score];
    if (!before || !after) return undefined;
    const effect = compare(after, before, {
      lower: 'cut that to',
      higher: 'raised that to',
      same: 'made no clear difference:',
    });
    return `With ${made.head === 'svm' ? 'a linear SVM' : 'a softmax head'} on frozen features, learnt without labels, ${scoreText(before)} of the test ${data.item}s were misread. Fine-tuning ${effect} ${scoreText(after)}, or ${whole(after.mistakes ?? 0)} of ${whole(after.examples)}.`;
  },
};
