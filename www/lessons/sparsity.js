import { liveFilters, WEIGHT_KEY } from '../widgets/filters.js';
import { fixed, trivialText, whole } from '../widgets/format.js';
import { bySize, card, columns, panels, seriesColor, table } from '../widgets/layout.js';
import { chartCard } from '../widgets/plot.js';
import { datedScore } from '../widgets/scores.js';
import design from './experiments/sparsity.js';

/** @import { Lesson, LessonState } from './state.js' */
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
  ...design,
  question: 'With more units than pixels, why not just copy?',
  text: ({ side, item }) => [
    `${side <= 28 ? `With 800 units for ${side ** 2} pixels there is no bottleneck, and nothing stops the autoencoder from copying.` : `Your images have ${whole(side ** 2)} pixels, and these codes only 800 units, to keep the runs short. That is still room to copy most of an image.`} Sparsity makes activity scarce, so that a unit must stand for something that ${item}s share.`,
    `The KL penalty pulls each unit’s activation, averaged over many ${item}s, towards ρ. The k-sparse rule keeps the k strongest units for each ${item}, and zeroes the rest. Each stands beside the same network without it.`,
  ],
  formula: ['J + β ∑_j KL ( ρ ‖ ρ*_j )', 'KL = ρ log ρ//ρ* + ( 1 − ρ ) log 1·−·ρ//1·−·ρ*'],

  figure: ({ runs }) =>
    card(
      'What each hidden unit looks for',
      panels(
        runs.map((run, index) => ({
          title: run.name,
          color: seriesColor(index),
          ...liveFilters(run, { across: bySize(4, 6) }),
        })),
        { across: bySize(2, 4) },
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
        datedScore(run),
      ];
    });
    const [{ score }] = state.runs;
    const caption = `Smoothness is the correlation between neighbouring weights. The error is squared error per image on the test ${state.data.item}s.${score ? ` ${trivialText(score)}.` : ''}`;
    return columns(
      histogram(state),
      card(
        'The numbers',
        table(['Autoencoder', 'Mean activation', 'Units not zero', 'Filter smoothness', 'Error'], rows),
        { caption },
      ),
    );
  },
};
