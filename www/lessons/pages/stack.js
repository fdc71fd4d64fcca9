import { html } from 'lit/html.js';
import { address } from '../../widgets/address.js';
import { errorCard, stageName, stagesCard } from '../../widgets/curves.js';
import { liveFilters } from '../../widgets/filters.js';
import { scoreText, UNKNOWN } from '../../widgets/format.js';
import { choice } from '../../widgets/inputs.js';
import { columns, fitted, mainFigure, note, pane, table } from '../../widgets/layout.js';
import { mistakeCards } from '../../widgets/mistakes.js';
import { datedScore } from '../../widgets/scores.js';
import { layerFilters, stageHourglass } from '../../widgets/stack.js';
import design, { headStage } from '../experiments/stack.js';
import { allTests } from '../wording.js';

/** @import { Lesson, LessonState } from '../state.js' */
/** @import { Run } from '../../runs/run.js' */

/** The head's score on frozen features, once its stage is over. @param {Run} run */
const frozenScore = ({ history, outline, progress }) =>
  history.measurements.findLast(({ stage }) => stage === headStage(outline) && stage !== progress?.stage)
    ?.test;

/** @param {LessonState} state */
function figure(state) {
  const [run, onPixels] = state.runs;
  const { outline, progress, isBusy } = run;
  const stages = outline?.stages ?? [];
  // While it trains, the figure follows it.
  const stage = Math.min(
    stages.length - 1,
    isBusy || run.state === 'paused' ? (progress?.stage ?? 0) : (state.marks.stage ?? 0),
  );
  /** @type {[number, string][]} */
  const steps = outline
    ? stages.map((one, index) => [index, `${index + 1}. ${stageName(one, outline)}`])
    : [];
  const depth = Math.min(
    (stages[stage]?.kind === 'finetune' ? 0 : (stages[stage]?.frozen ?? 0)) + 1,
    run.recipe?.layers?.length ?? 1,
  );
  const { content } = liveFilters(run, { depth, across: 5, count: 36, label: `Layer ${depth}` });
  return mainFigure('One layer at a time', [
    pane(
      2.6,
      '',
      choice('Stage', steps, stage, (stage) => state.mark({ stage }), true),
      stageHourglass(run, stage),
    ),
    pane(
      1,
      `What layer ${depth} looks for`,
      fitted(1, content),
      table(
        ['Classifier', 'Error'],
        [
          ['Head on pixels', datedScore(onPixels)],
          ['Head on stack', scoreText(frozenScore(run))],
          [
            'Fine-tuned',
            html`<span data-testid="test-error">${progress?.stage === stages.length - 1 ? datedScore(run) : UNKNOWN}</span>`,
          ],
        ],
      ),
    ),
  ]);
}

/** @type {Lesson} */
export default {
  ...design,
  text: [
    'Train a denoising autoencoder on the pixels. Drop its decoder, freeze its encoder, and train another autoencoder on its codes. Repeat. None of this needs a label: it is called pre-training.',
    'Then put a one-layer classifier, the head, on the top code. Last, unfreeze everything and train the whole stack on the labels: fine-tuning.',
  ],
  guess: 'How good can features be that never saw a label?',
  knobs: ({ settings }) =>
    note(settings.preset === 'classic' ? 'Three sigmoid layers.' : 'Two ReLU layers, and warped images.'),
  formula: ['h_l = f ( W_l h_l−1 + b_l )', 'p = softmax ( V h + c )'],
  symbols: {
    h: ['code', 'the code of layer l'],
    W: ['encoder', 'its weights'],
    b: ['encoder', 'its biases'],
    f: ['input', 'the activation function'],
    V: ['head', 'the head’s weights'],
    c: ['head', 'its biases'],
    softmax: ['input', 'turns sums into'],
    p: ['output', 'probabilities'],
  },
  why: 'Pre-training keeps whatever helps to rebuild the input. Fine-tuning then trades some of that for what tells classes apart.',
  today:
    'Nobody stacks layer by layer any more, but the plan has taken over: pre-train without labels, then fine-tune. It is the P in GPT.',
  sources: [
    'Bengio, Lamblin, Popovici and Larochelle, Greedy Layer-Wise Training of Deep Networks (2007).',
    'Vincent, Larochelle, Lajoie, Bengio and Manzagol, Stacked Denoising Autoencoders (2010).',
  ],
  keepsRunning: true,
  figure,
  details: ({ runs: [run], data }) => [
    layerFilters(run, run.recipe?.layers?.length ?? 1),
    columns(
      stagesCard(run),
      errorCard([run], { caption: `On ${allTests(data)}: first the head alone, then fine-tuning.` }),
    ),
    mistakeCards(run),
    data.fingerprint
      ? ''
      : html`<p>Train it, and <a href=${address('draw', { model: 'stack' })}>let this network read your handwriting</a>, even while it trains.</p>`,
  ],
};
