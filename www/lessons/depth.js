import { html } from 'lit/html.js';
import { errorCard, lossCard } from '../widgets/curves.js';
import { choice } from '../widgets/inputs.js';
import { columns, keyFigures, seriesColor } from '../widgets/layout.js';
import { chartCard } from '../widgets/plot.js';
import { datedScore } from '../widgets/scores.js';
import design from './experiments/depth.js';

/** @import { Lesson } from './state.js' */
/** @import { Mark } from '../widgets/marks.js' */

/** @type {Lesson} */
export default {
  ...design,
  question: 'Why was a deep network so hard to train?',
  text: [
    'On its way down, the error is multiplied at every layer by the weights and by the sigmoid’s slope, which is at most ¼. With small weights it fades, and the first layers learn nothing. With large weights the units saturate, and the gradient that arrives is noise.',
    'Pre-training was the first cure: it starts the weights somewhere useful. Two simpler ones came later: random weights of the right size, and ReLU units, whose slope is 1. Each run here differs from “Usual weights” in one thing.',
  ],
  formula: ['δ_l = ( W_l+1^⊤ δ_l+1 ) ⊙ f ′ ( z_l )', 'f ′ = f ( 1 − f ) ≤ 1//4'],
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
        `Gradient size in each layer, ${display.moment === 0 ? 'at the first update' : 'latest'}`,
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
      keyFigures(
        runs.map((run, index) => [index === 0 ? `Test error: ${run.name}` : run.name, datedScore(run)]),
      ),
    ];
  },
  details: ({ runs }) => columns(lossCard(runs), errorCard(runs)),
};
