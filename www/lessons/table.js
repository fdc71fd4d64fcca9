import { html } from 'lit/html.js';
import reproduction from '../results/reproduction.json';
import { errorCard } from '../widgets/curves.js';
import { compare, duration, percent, scoreText, whole } from '../widgets/format.js';
import { card, columns, keyFigures, note, seriesColor, table } from '../widgets/layout.js';
import { chartCard } from '../widgets/plot.js';
import { stackDiagram } from '../widgets/stack.js';
import { preset } from './presets.js';
import { vary, withoutPretraining } from './vary.js';

/** @import { Lesson, LessonState } from '../app/lesson.js' */
/** @import { Mark } from '../widgets/marks.js' */

/** @type {Record<string, { runs: { test_errors: number, test_images: number, errors: (number | null)[][] }[] } | undefined>} */
const RESULTS = reproduction;
const THESIS_BEST = 0.01322;
const STACKED = vary(preset('classic'), { head: undefined });
const MODELS = [
  { name: 'Logistic', full: 'thesis-logistic', published: 0.07501, recipe: preset('logistic') },
  { name: 'One hidden layer', full: 'thesis-network', published: 0.0165, recipe: preset('network') },
  { name: 'Stacked', full: 'thesis-stacked', published: THESIS_BEST, recipe: STACKED },
  {
    name: 'Control',
    full: 'thesis-control',
    recipe: vary(withoutPretraining(STACKED), { init: { scale: 1 } }),
  },
];

/** @param {LessonState} state */
function resultsCard({ runs, made, display }) {
  const scores =
    made.run !== 'fast' && runs[0].hasStarted ? runs.map((run) => run.score) : display.classScores;
  const rows = MODELS.map(({ name, full, published }, index) => {
    const ours = RESULTS[full]?.runs[0];
    const live = scoreText(scores[index]);
    return [
      name,
      html`<b>${live}</b>`,
      percent(ours && ours.test_errors / ours.test_images),
      published ? percent(published, 3) : 'not run',
    ];
  });
  return card(
    'Test error',
    table(['Model', 'Live, class size', 'Ours, full size (precomputed)', 'Thesis (published)'], rows),
    {
      caption:
        'Class size is 10,000 digits and, for the deep networks, 256 units a layer. Full size is 50,000 and 1,000. The control is the stacked network without its pre-training; at class size it has its own starting scale, chosen on validation digits.',
    },
  );
}

function fullSizeCurves() {
  /** @type {Mark[]} */
  const marks = MODELS.map(({ name, full }, index) => ({
    kind: 'line',
    name,
    color: seriesColor(index),
    points: (RESULTS[full]?.runs[0].errors ?? []).map(([, epoch, validation]) => [
      Number(epoch),
      100 * Number(validation),
    ]),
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
  question: 'Does the thesis’s result hold, and can we beat it?',
  declines: () =>
    'The thesis’s figures are for MNIST, so this lesson stays on it. The Lab can run the thesis presets on yours.',
  text: [
    'Table 5.1 ranks three models and credits the winner to its pre-training. But the winner is also deeper and wider. The fair test is the same deep network from a random start, which the thesis did not run. We do.',
    'Mind small gaps. On 10,000 test digits an error e of 1.5% has a standard error of 0.12 points, and two such models must differ by about 0.35 to be clearly apart.',
  ],
  formula: ['SE^2 = e·(·1·−·e·)//n'],
  controls: { run: { kind: 'text', initial: 'class' } },
  knobs(state) {
    function beat() {
      state.show({ classScores: state.runs.map((run) => run.score) });
      state.set({ run: 'fast' });
      state.train();
    }
    function back() {
      state.set({ run: 'class' });
      state.reset();
    }
    return state.settings.run === 'fast'
      ? html`<button @click=${back}>Back to the four models</button>`
      : [
          html`<button @click=${beat}>Beat 1.322% live</button>`,
          note('A modern stack on the thesis’s 50,000 digits, with no distortion. It downloads 8 MB.'),
        ];
  },
  display: { classScores: [] },
  runs: ({ run }) => (run === 'fast' ? [{ name: 'Modern stack', recipe: preset('fast') }] : MODELS),

  figure(state) {
    const [run] = state.runs;
    if (state.made.run !== 'fast')
      return [resultsCard(state), errorCard(state.runs, { title: 'Live, class size' })];
    const figures = keyFigures([
      ['Test error, live', scoreText(run.score), 'test-error'],
      ['Thesis (published)', percent(THESIS_BEST, 3)],
    ]);
    return [card('A modern stack', [stackDiagram(run), figures]), errorCard([run])];
  },
  details: (state) =>
    state.made.run === 'fast' ? columns(resultsCard(state), fullSizeCurves()) : fullSizeCurves(),

  conclude({ runs, made }) {
    const [first, network, stacked, control] = runs.map((run) => run.score);
    if (first && made.run === 'fast') {
      const margin = compare(
        first,
        { ...first, error: THESIS_BEST, standard_error: 0 },
        { lower: '', higher: '', same: ', though by less than the test set can resolve' },
      );
      return `After ${duration(runs[0].seconds)} it misread ${whole(first.mistakes ?? 0)} of ${whole(first.examples)} test digits: ${scoreText(first)}. That ${first.error < THESIS_BEST ? 'beats' : 'misses'} the thesis’s ${percent(THESIS_BEST, 3)}${margin}.`;
    }
    if (!first || !network || !stacked || !control) return undefined;
    const words = {
      lower: 'did better than',
      higher: 'did worse than',
      same: 'showed no clear difference from',
    };
    return `At class size, one hidden layer (${scoreText(network)}) ${compare(network, first, words)} logistic regression (${scoreText(first)}), and the pre-trained stack (${scoreText(stacked)}) ${compare(stacked, network, words)} one hidden layer. The stack ${compare(stacked, control, words)} its control (${scoreText(control)}), which had no pre-training.`;
  },
};
