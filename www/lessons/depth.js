import { html } from 'lit/html.js';
import { errorCard, lossCard } from '../widgets/curves.js';
import { compare, scoreText, significant } from '../widgets/format.js';
import { choice, numbers } from '../widgets/inputs.js';
import { columns, keyFigures, seriesColor } from '../widgets/layout.js';
import { chartCard } from '../widgets/plot.js';
import { preset } from './presets.js';
import { vary, withoutPretraining } from './vary.js';
import { needsLabels } from './wording.js';

/** @import { Lesson } from '../app/lesson.js' */
/** @import { Run } from '../engine/run.js' */
/** @import { Mark } from '../widgets/marks.js' */

/** How the first layer's gradient compared with the top hidden layer's at the first update, in words. @param {Run} run */
function reach({ history }) {
  const { sizes } = history.gradients[0];
  const ratio = sizes[sizes.length - 2] / sizes[0];
  if (ratio > 0.5 && ratio < 2) return 'about the same as';
  return `${significant(Math.max(ratio, 1 / ratio))} times ${ratio > 1 ? 'smaller' : 'larger'} than`;
}

/** @type {Lesson} */
export default {
  question: 'Why was a deep network so hard to train?',
  declines: needsLabels,
  text: [
    'On its way down, the error is multiplied at every layer by the weights and by the sigmoid’s slope, which is at most ¼. With small weights it fades, and the first layers learn nothing. With large weights the units saturate, and the gradient that arrives is noise.',
    'Pre-training starts the weights somewhere useful instead.',
  ],
  formula: ['δ_l = ( W_l+1^⊤ δ_l+1 ) ⊙ f ′ ( z_l )', 'f ′ = f ( 1 − f ) ≤ 1//4'],
  controls: {
    depth: { kind: 'slider', label: 'Hidden layers', options: numbers([2, 3, 4, 6, 8, 10]), initial: 6 },
  },
  runs({ depth }) {
    const deep = preset('deep-sigmoid');
    const recipe = { ...deep, layers: Array(depth).fill(deep.layers?.[0]) };
    return [
      { name: 'Small weights', recipe: vary(withoutPretraining(recipe), { init: { scale: 0.1 } }) },
      { name: 'Large weights', recipe: vary(withoutPretraining(recipe), { init: { scale: 10 } }) },
      { name: 'Pre-trained', recipe },
    ];
  },
  display: { moment: 0 },

  figure(state) {
    const { runs, made, display } = state;
    /** @type {Mark[]} */
    const marks = runs.map(({ name, history }, index) => ({
      kind: 'line',
      name,
      color: seriesColor(index),
      size: 4,
      points: (history.gradients.at(display.moment)?.sizes ?? [])
        .map((size, layer) => [layer + 1, size])
        .filter(([, size]) => size > 0),
    }));
    /** @type {[number, string][]} */
    const ticks = Array.from({ length: made.depth + 1 }, (_, layer) => [
      layer + 1,
      layer < made.depth ? `${layer + 1}` : 'Head',
    ]);
    return [
      chartCard(
        'Gradient size in each layer',
        {
          x: { label: 'Layer, from the pixels up', domain: [0.7, made.depth + 1.3], ticks },
          y: { label: 'RMS gradient per weight (log)', isLog: true },
          marks,
          shape: 'tall',
        },
        html`<div class="row">${choice(
          'When',
          [
            [0, 'At the first update'],
            [-1, 'Latest'],
          ],
          display.moment,
          (moment) => state.show({ moment }),
          true,
        )}</div>`,
      ),
      keyFigures(runs.map((run) => [`${run.name}: test error`, scoreText(run.score)])),
    ];
  },
  details: ({ runs }) => columns(lossCard(runs), errorCard(runs)),

  conclude({ runs: [small, large, pretrained] }) {
    if (!small.score || !large.score || !pretrained.score) return undefined;
    const rival = small.score.error < large.score.error ? small.score : large.score;
    const rank = compare(pretrained.score, rival, {
      lower: 'the best of the three',
      higher: 'not the best',
      same: 'with no clear difference from the better of those',
    });
    return `With small weights, the first layer’s gradient was ${reach(small)} the top layer’s, and the test error ended at ${scoreText(small.score)}. With large weights it was ${reach(large)} the top’s, for ${scoreText(large.score)}. Pre-trained weights ended at ${scoreText(pretrained.score)}, ${rank}.`;
  },
};
