import { html } from 'lit/html.js';
import { errorCard } from '../widgets/curves.js';
import { percent, trivialText } from '../widgets/format.js';
import { card, columns, note, seriesColor, table } from '../widgets/layout.js';
import { chartCard } from '../widgets/plot.js';
import { datedScore, scoreFigures } from '../widgets/scores.js';
import { stackDiagram } from '../widgets/stack.js';
import design, { MODELS, THESIS_BEST } from './experiments/table.js';

/** @import { Lesson, LessonState } from './state.js' */
/** @import { Mark } from '../widgets/marks.js' */

/** @param {LessonState} state */
function resultsCard(state) {
  const runs = state.made.run === 'class' ? state.runs : state.savedRuns({ ...state.made, run: 'class' });
  const rows = MODELS.map(({ name, full, published }, index) => [
    name,
    html`<b>${datedScore(runs[index] ?? {})}</b>`,
    percent(full.test_errors / full.test_images),
    published ? percent(published, 3) : 'not run',
  ]);
  const score = runs[0]?.progress?.result?.test;
  return card(
    'Test error',
    table(['Model', 'Live, class size', 'Ours, full size (precomputed)', 'Thesis (published)'], rows),
    {
      caption: `Class size is 10,000 digits and, for the deep networks, 256 units a layer. Full size is 50,000 and 1,000. The control is the stacked network without its pre-training; at class size each of the two has its own starting scale, chosen on validation digits.${score ? ` ${trivialText(score)}.` : ''}`,
    },
  );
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
    x: { label: 'Epoch (log)', isLog: true },
    y: { label: 'Validation error (%, log)', isLog: true },
    marks,
  };
  return chartCard('Full size, precomputed', chart, html`Made by <code>npm run reproduce</code>.`);
}

/** @type {Lesson} */
export default {
  ...design,
  question: 'Does the thesis’s result hold, and can we beat it?',
  text: [
    'Table 5.1 ranks three models and credits the winner to its pre-training. But the winner is also deeper and wider. The fair test is the same deep network from a random start, which the thesis did not run. We do.',
    'Mind small gaps. Two models mostly fail on the same digits, so only those that one gets right and the other wrong can tell them apart. If there are a of one kind and b of the other, the gap is clear when z passes 2.',
  ],
  formula: ['z = ∣·a·−·b·∣·−·1//√·(·a·+·b·)'],
  knobs: ({ settings }) =>
    settings.run === 'fast'
      ? note(
          'A modern stack on the thesis’s 50,000 digits, with no distortion, beside the same network without pre-training. It downloads 8 MB.',
        )
      : '',

  figure(state) {
    const [run, control] = state.runs;
    if (state.made.run !== 'fast')
      return [resultsCard(state), errorCard(state.runs, { title: 'Live, class size' })];
    const figures = scoreFigures(run, 'Test error', [
      [control.name, datedScore(control)],
      ['Thesis (published)', percent(THESIS_BEST, 3)],
    ]);
    return [card('A modern stack', [stackDiagram(run), figures]), errorCard(state.runs)];
  },
  details: (state) =>
    state.made.run === 'fast' ? columns(resultsCard(state), fullSizeCurves()) : fullSizeCurves(),
};
