import { html } from 'lit/html.js';
import { percent, significant, trivialText, whole } from '../widgets/format.js';
import { card, seriesColor, swatch, table } from '../widgets/layout.js';
import { chartCard } from '../widgets/plot.js';
import design, { ARMS, byArm } from './experiments/pretraining.js';
import { upTo } from './wording.js';

/** @import { Lesson } from './state.js' */
/** @import { Mark } from '../widgets/marks.js' */

/** @template T @param {T[]} sorted @returns {T | undefined} */
const middle = (sorted) => sorted[Math.floor(sorted.length / 2)];

/** @type {Lesson} */
export default {
  ...design,
  question: 'Does pre-training really help?',
  text: (data, { task }) => [
    'The same three layers of sigmoid units start from random weights, from plain autoencoders, or from denoising ones. A fourth start is today’s habit: random weights and ReLU units.',
    task === 'transfer'
      ? `The autoencoders see ${data.item}s of some classes, without labels. The labels, and the test, are of the other classes.`
      : `The autoencoders see ${upTo(10_000, data)} without labels. Then labels are handed out for as many as you choose.`,
    `To be fair, every run gets the same number of fine-tuning updates, and each start has its own rate, chosen on ${data.fingerprint ? 'MNIST' : 'validation digits'}. Three seeds show how much is luck.`,
  ],
  formula: ['θ_0 = argmin L ( x , r ( x~ ) )', 'θ ← θ − α ∇ J_labels'],
  loading: { isPatient: true },

  figure({ runs }) {
    const arms = byArm(runs).map((arm) =>
      arm
        .flatMap(({ state, score }) => (state === 'done' && score ? [score.error] : []))
        .sort((a, b) => a - b),
    );
    /** @type {Mark[]} */
    const marks = arms.map((errors, index) => ({
      kind: 'line',
      name: ARMS[index],
      color: seriesColor(index),
      size: 6,
      points: errors.map((error) => [index, 100 * error]),
    }));
    const ticks = ARMS.map((arm, index) => /** @type {[number, string]} */ ([index, arm]));
    const rows = byArm(runs).map(([{ recipe }], index) => [
      html`${swatch(seriesColor(index))}${ARMS[index]}`,
      ...[arms[index][0], middle(arms[index]), arms[index].at(-1)].map((error) => percent(error)),
      significant(recipe?.finetune?.rate),
    ]);
    const [{ trainingExamples, score }] = runs;
    return [
      chartCard(
        trainingExamples ? `Test error with ${whole(trainingExamples)} labels` : 'Test error',
        {
          x: { label: 'Starting weights', domain: [-0.5, ARMS.length - 0.5], ticks },
          y: { label: 'Error (%)' },
          marks,
          empty: 'Each finished run adds a dot',
        },
        'One dot for each seed. Lower is better; the axis does not start at zero.',
      ),
      card('The spread', table(['Start', 'Best', 'Middle', 'Worst', 'Rate (precomputed)'], rows), {
        caption: score && `${trivialText(score)}.`,
      }),
    ];
  },
};
