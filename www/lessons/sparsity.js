import { liveFilters, WEIGHT_KEY } from '../widgets/filters.js';
import { fixed, scoreText, smoothnessChange, whole } from '../widgets/format.js';
import { numbers } from '../widgets/inputs.js';
import { bySize, card, columns, panels, seriesColor, table } from '../widgets/layout.js';
import { chartCard } from '../widgets/plot.js';
import { preset } from './presets.js';
import { varyTop } from './vary.js';

/** @import { Lesson, LessonState } from '../app/lesson.js' */
/** @import { Mark } from '../widgets/marks.js' */

/** @param {LessonState} state */
function histogram({ runs, made }) {
  /** @type {Mark[]} */
  const bars = runs.slice(0, 2).map((run, index) => {
    const counts = run.peek('activity', [1])?.histogram ?? [];
    const size = 1 / counts.length;
    return {
      kind: 'bars',
      name: run.name,
      color: seriesColor(index),
      size,
      points: counts.map((count, bin) => [(bin + 0.5) * size, count]),
    };
  });
  const tallest = Math.max(0, ...bars.flatMap(({ points }) => points.map(([, count]) => count)));
  /** @type {Mark} */
  const target = {
    kind: 'line',
    name: `Target ρ = ${made.rho}`,
    color: '--ink',
    isDashed: true,
    points: [
      [made.rho, 0],
      [made.rho, tallest],
    ],
  };
  return chartCard('How much each unit fires', {
    x: { label: 'Mean activation', domain: [0, 1] },
    y: { label: 'Units', from: 0 },
    marks: [...bars, target],
  });
}

/** @type {Lesson} */
export default {
  question: 'With more units than pixels, why not just copy?',
  text: ({ side, item }) => [
    `${side <= 28 ? `With 800 units for ${side ** 2} pixels there is no bottleneck, and the autoencoder does just copy.` : `Your images have ${whole(side ** 2)} pixels, and these codes only 800 units, to keep the runs short. That is still room to copy most of an image.`} Sparsity forbids that: only a few units may fire for any one ${item}, so each must stand for something that ${item}s share.`,
    'The KL penalty pulls each unit’s mean activation towards ρ. The k-sparse rule keeps the k strongest units and zeroes the rest.',
  ],
  formula: ['J + β ∑_j KL ( ρ ‖ ρ*_j )', 'KL = ρ log ρ//ρ* + ( 1 − ρ ) log 1·−·ρ//1·−·ρ*'],
  controls: {
    rho: {
      kind: 'slider',
      label: 'Target activation ρ',
      options: numbers([0.01, 0.02, 0.05, 0.1, 0.2]),
      initial: 0.05,
    },
    k: { kind: 'slider', label: 'Units kept, k', options: numbers([10, 15, 25, 40, 70]), initial: 25 },
  },
  runs: ({ rho, k }) => [
    { name: 'No penalty', recipe: preset('overcomplete') },
    {
      name: 'KL penalty',
      recipe: varyTop(preset('sparse'), {
        sparsity: { ...preset('sparse').layers?.[0].sparsity, target: rho },
      }),
    },
    {
      name: 'k-sparse',
      recipe: varyTop(preset('k-sparse'), {
        top_k: { k, start: preset('k-sparse').layers?.[0].top_k?.start },
      }),
    },
  ],

  figure: ({ runs }) =>
    card(
      'What each hidden unit looks for',
      panels(
        runs.map((run, index) => ({
          title: run.name,
          color: seriesColor(index),
          ...liveFilters(run, { across: bySize(4, 7) }),
        })),
      ),
      { caption: WEIGHT_KEY },
    ),

  details(state) {
    const rows = state.runs.map((run) => {
      const activity = run.peek('activity', [1]);
      return [
        run.name,
        fixed(activity?.mean, 3),
        fixed(activity?.firing, 0),
        fixed(run.peek('smoothness', [])),
        scoreText(run.score),
      ];
    });
    const caption = `Smoothness is the correlation between neighbouring weights. The error is squared error per image on the test ${state.data.item}s.`;
    return columns(
      histogram(state),
      card(
        'The numbers',
        table(['Autoencoder', 'Mean activation', 'Units not zero', 'Filter smoothness', 'Error'], rows),
        { caption },
      ),
    );
  },

  conclude({ runs, made }) {
    const [plain, kl, top] = runs.map((run) => run.exactly('smoothness', []));
    const [free, held] = runs.map((run) => run.exactly('activity', [1])?.mean);
    if (plain === undefined || kl === undefined || top === undefined || held === undefined) return undefined;
    const look = (/** @type {number} */ smoothness) =>
      `${smoothnessChange(plain, smoothness)} (${fixed(smoothness)})`;
    return `With no penalty the error was ${scoreText(runs[0].score)} and the filters had a smoothness of ${fixed(plain)}. The KL penalty moved the mean activation from ${fixed(free)} to ${fixed(held, 3)}, for a target of ${made.rho}, and gave ${look(kl)}. Keeping ${made.k} units gave ${look(top)}.`;
  },
};
