import { html } from 'lit/html.js';
import { errorCard } from '../../widgets/curves.js';
import { percent } from '../../widgets/format.js';
import { hourglass } from '../../widgets/hourglass.js';
import { card, columns, mainFigure, note, pane, seriesColor, table } from '../../widgets/layout.js';
import { chartCard, legend, plot } from '../../widgets/plot.js';
import { datedScore, scoreFigures } from '../../widgets/scores.js';
import { stageHourglass } from '../../widgets/stack.js';
import design, { MODELS, THESIS_BEST } from '../experiments/table.js';

/** @import { Lesson, LessonState } from '../state.js' */
/** @import { Mark } from '../../widgets/marks.js' */

/** @param {LessonState} state */
function resultPanes(state) {
  const runs = state.made.run === 'class' ? state.runs : state.savedRuns({ ...state.made, run: 'class' });
  /** @type {[string, (number | undefined)[]][]} */
  const series = [
    [
      'Class size',
      runs.map((run) => (run?.progress?.is_result_current ? run.progress.result?.test?.error : undefined)),
    ],
    ['Full size (precomputed)', MODELS.map(({ full }) => full.test_errors / full.test_images)],
    ['Thesis (published)', MODELS.map(({ published }) => published)],
  ];
  /** @type {Mark[]} */
  const marks = series.map(([name, errors], index) => ({
    kind: 'bars',
    name,
    color: seriesColor(index),
    size: 0.24,
    offset: 0.25 * (index - 1),
    points: errors.flatMap((error, model) => (error === undefined ? [] : [[model, 100 * error]])),
  }));
  const ticks = MODELS.map(
    ({ name }, index) =>
      /** @type {[number, string]} */ ([index, name.replace('One hidden layer', 'Shallow')]),
  );
  const rows = MODELS.map(({ name, published }, index) => [
    name,
    html`<b>${datedScore(runs[index] ?? {})}</b>`,
    percent(series[1][1][index]),
    published ? percent(published, 3) : 'not run',
  ]);
  return [
    pane(
      1.1,
      '',
      plot({
        x: { label: 'Model', domain: [-0.5, 3.5], ticks },
        y: { label: 'Test error (%)', from: 0 },
        marks,
        shape: 'fill',
      }),
      legend(marks),
    ),
    pane(
      1,
      '',
      table(['Model', ...series.map(([name]) => name)], rows),
      note(
        'The stack has 256 units a layer and 10,000 digits at class size, and 1,000 and 50,000 at full size. The control is the stacked network without its pre-training.',
      ),
    ),
  ];
}

function fullSizeCurves() {
  /** @type {Mark[]} */
  const marks = MODELS.map(({ name, full }, index) => ({
    kind: 'line',
    name,
    color: seriesColor(index),
    points: full.errors.map(([, epoch, validation]) => [Number(epoch), 100 * Number(validation)]),
  }));
  const chart = {
    x: { label: 'Epoch', isLog: true },
    y: { label: 'Validation error (%)', isLog: true },
    marks,
  };
  return chartCard('Full size, precomputed', chart, html`Made by <code>npm run reproduce</code>.`);
}

/** @type {Lesson} */
export default {
  ...design,
  text: [
    `Jaehyeok Shin’s 2015 thesis compares three models in its Table 5.1, and credits the winner, with ${percent(THESIS_BEST, 3)} error, to pre-training. But the winner is also deeper and wider. The fair test is the same network from a random start: a control.`,
    'Mind small gaps. Two models mostly fail on the same digits, so only those that one gets right and the other wrong can tell them apart.',
  ],
  guess: 'Without its pre-training, how much worse will the winner be?',
  machine: ({ runs, made }) =>
    hourglass(runs[made.run === 'fast' ? 0 : 2], {
      focus: 'encoder',
      hasLostDecoder: true,
      remark: 'The control: this, from a random start.',
    }),
  formula: ['z = ∣·a·−·b·∣·−·1//√·(·a·+·b·)'],
  symbols: {
    a: ['encoder', 'digits that only one model gets right'],
    b: ['decoder', 'only the other'],
    z: ['loss', 'a gap is clear when this passes 2'],
  },
  why: 'A gain belongs to pre-training only if the control, which differs in nothing else, lacks it.',
  today:
    'Papers now call this an ablation: take one ingredient out, change nothing else, and see whether the result survives. Many published gains have not.',
  sources: [
    'Shin, A Study on Stacked Autoencoders and Its Fine-Tuning (Seoul National University, 2015).',
    'Dietterich, Approximate Statistical Tests for Comparing Supervised Classification Learning Algorithms (1998), on McNemar’s test.',
  ],
  knobs: ({ settings }) =>
    settings.run === 'fast' ? note('A modern stack, on the same 50,000 digits. It downloads 8 MB.') : '',

  figure(state) {
    const [run, control] = state.runs;
    if (state.made.run !== 'fast')
      return mainFigure('Test error: the table, with its control', resultPanes(state));
    const figures = scoreFigures(run, 'Test error', [
      [control.name, datedScore(control)],
      ['Thesis (published)', percent(THESIS_BEST, 3)],
    ]);
    return mainFigure('A modern stack', [pane(1, '', stageHourglass(run), figures)]);
  },
  details: (state) => [
    state.made.run === 'fast'
      ? card('Test error: the table', html`<div class="panes tall">${resultPanes(state)}</div>`)
      : '',
    columns(errorCard(state.runs, { title: 'While training' }), fullSizeCurves()),
  ],
};
