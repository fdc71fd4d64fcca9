import { html } from 'lit/html.js';
import curves from '../../results/label-curves.json' with { type: 'json' };
import { percent, whole } from '../../widgets/format.js';
import { hourglass } from '../../widgets/hourglass.js';
import { mainFigure, pane, seriesColor, swatch, table } from '../../widgets/layout.js';
import { plot } from '../../widgets/plot.js';
import design, { ARMS, byArm, LABELS } from '../experiments/pretraining.js';

/** @import { Lesson } from '../state.js' */
/** @import { Mark } from '../../widgets/marks.js' */

/** @type {Record<string, Record<string, number[][]> | undefined>} */
const CURVES = curves;

/** @type {Lesson} */
export default {
  ...design,
  text: (data, { task }) => [
    `Labels are dear, and unlabelled ${data.item}s are cheap. So pre-train three layers as autoencoders, plain or denoising, and only then hand out a few. ${task === 'transfer' ? 'Here the labels are of other classes than the autoencoders saw.' : ''}`,
    'The rivals start from random weights, with sigmoid units or with ReLU. To be fair, every start gets as many labelled updates, and its own learning rate. Three seeds show how much is luck.',
  ],
  guess: 'With more labels, will pre-training matter more, or less?',
  machine: ({ runs }) =>
    hourglass(runs[runs.length - 1], {
      focus: 'encoder',
      hasLostDecoder: true,
      remark: 'The encoder starts where autoencoders left it.',
    }),
  formula: ['θ ← θ − α ∇ J'],
  symbols: {
    θ: ['encoder', 'all the weights, from one of four starts'],
    α: ['input', 'the learning rate'],
    '∇': ['loss', 'the gradient of'],
    J: ['loss', 'the loss on the labelled images'],
  },
  why: 'Unlabelled images teach what images are made of. That helps only as far as the labels could not have taught it.',
  today:
    'This is the case for foundation models: learn from a flood of unlabelled data, and then a few labels suffice. With plenty of labels, the simple rival is often as good.',
  sources: ['Erhan and others, Why Does Unsupervised Pre-training Help Deep Learning? (2010).'],
  loading: { isPatient: true, sharesStacks: true },

  figure({ runs, made, data }) {
    const errors = byArm(runs).map((arm) =>
      arm
        .flatMap(({ state, score }) => (state === 'done' && score ? [score.error] : []))
        .sort((a, b) => a - b),
    );
    const [{ trainingExamples }, known] = [runs[0], data.fingerprint ? undefined : CURVES[made.task]];
    /** @type {Mark[]} */
    const marks = ARMS.flatMap((name, arm) => [
      {
        kind: 'line',
        name: `${name}, precomputed`,
        color: seriesColor(arm),
        opacity: 0.6,
        points: (known?.[name] ?? []).map(([labels, error]) => [labels, 100 * error]),
      },
      {
        kind: 'dots',
        name,
        color: seriesColor(arm),
        size: 4,
        points: errors[arm].map((error) => [trainingExamples, 100 * error]),
      },
    ]);
    const ticks = known && LABELS.map((count) => /** @type {[number, string]} */ ([count, whole(count)]));
    const chart = plot({
      x: { label: 'Labels', isLog: true, ticks, ...(known && { domain: [85, 5800] }) },
      y: { label: 'Test error (%)', from: 0 },
      marks,
      shape: 'fill',
    });
    const rows = errors.map((own, arm) => [
      html`${swatch(seriesColor(arm))}${ARMS[arm]}`,
      ...[0, own.length >> 1, own.length - 1].map((at) => percent(own[at], 1)),
    ]);
    return mainFigure(
      'Error against the number of labels',
      [
        pane(1.7, '', chart),
        pane(
          1,
          `The spread, with ${whole(trainingExamples)} labels`,
          table(['Start', 'Best', 'Middle', 'Worst'], rows),
        ),
      ],
      {
        caption: `Dots are these runs, one for each seed.${known ? ' Lines are precomputed, from one seed.' : ''}`,
      },
    );
  },
};
