import { html } from 'lit/html.js';
import { classesOf } from '../../widgets/classes.js';
import { errorCard, lossCard } from '../../widgets/curves.js';
import { fixed, significant, UNKNOWN } from '../../widgets/format.js';
import { hourglass } from '../../widgets/hourglass.js';
import { card, columns, mainFigure, note, pane, seriesColor, swatch, table } from '../../widgets/layout.js';
import { networkPicture } from '../../widgets/network-picture.js';
import { scoreFigures } from '../../widgets/scores.js';
import { oneTile } from '../../widgets/tiles.js';
import design from '../experiments/backprop.js';
import { anItem } from '../wording.js';

/** @import { Lesson } from '../state.js' */
/** @import { Trace } from '../../../js/engine/wasm/simd/sdae.js' */

/** @param {Trace | undefined} trace @param {number} side */
function oneWeight(trace, side) {
  const { input = 0, unit = 0, x, before, gradient, numerical, after } = trace?.weight ?? {};
  const rows = [
    [
      'Back-propagation: pixel × δ',
      `${fixed(x, 3)} × ${significant(trace?.deltas[0][unit])} = ${significant(gradient)}`,
    ],
    ['Check: nudge w, and see J change', significant(numerical)],
    ['Update: w − rate × gradient', `${fixed(before, 4)} → ${fixed(after, 4)}`],
  ];
  const place = trace
    ? `Pixel (${Math.floor(input / side)}, ${input % side}) to hidden unit ${unit + 1}`
    : UNKNOWN;
  return card('The weight with the largest gradient', table([place, 'Value'], rows), {
    caption: 'The check subtracts two nearly equal losses, so it loses digits when the gradient is tiny.',
  });
}

/** @param {Trace | undefined} trace */
const specimenOf = (trace) => trace && { tiles: trace.input };

/** @type {Lesson} */
export default {
  ...design,
  text: (data) => [
    `To learn, we need the derivative of the loss with respect to every weight. The chain rule gives them all in one sweep, from the answer back to the pixels.`,
    `Each neuron, or unit, gets a number δ: how fast the loss grows with its sum. At an output, δ is the probability minus what it should have been. Press Step to follow ${anItem(data)} at a time.`,
  ],
  guess: 'Which output will have a negative δ?',
  machine: ({ runs: [run] }) =>
    hourglass(run, {
      specimen: specimenOf(run.peek('trace', [])),
      focus: 'loss',
      remark: 'The loss sends δ back through every weight.',
    }),
  formula: ['δ = ( W^⊤ δ_above ) ⊙ f ′', 'w ← w − α a δ'],
  symbols: {
    δ: ['loss', 'a unit’s share of the blame'],
    'W^⊤': ['head', 'the weights above, in reverse'],
    '⊙': ['input', 'times, unit by unit'],
    f: ['code', 'its S-shaped curve, with slope f ′'],
    w: ['encoder', 'one weight'],
    a: ['input', 'that weight’s input'],
    α: ['input', 'the learning rate'],
  },
  why: 'Each weight moves against its input times the δ that it feeds. Small steps lower the loss; large ones overshoot.',
  today:
    'Nearly all neural networks are trained this way. Libraries such as PyTorch call it automatic differentiation, and apply the same chain rule to billions of weights.',
  sources: ['Rumelhart, Hinton and Williams, Learning Representations by Back-Propagating Errors (1986).'],

  figure({ runs: [run], data, recording }) {
    const [trace, classes] = [run.peek('trace', []), classesOf(run)];
    /** @param {boolean} isBackward */
    const picture = (isBackward) =>
      trace &&
      networkPicture({
        isBackward,
        values: isBackward ? trace.deltas : trace.activations,
        weights: trace.weights,
        names: classes.map(({ mark }) => mark),
      });
    const label = classes.find(({ label }) => label === trace?.label)?.name;
    const facts = note(html`Label <b>${label}</b><br />Loss J = ${significant(trace?.loss)}`);
    return mainFigure(
      `One ${data.item}, forward and back${recording ? ', early in training' : ''}`,
      [
        pane(
          0.36,
          'Input',
          html`<div class="thumb">${oneTile(`The next ${data.item}`, trace?.input)}</div>`,
          facts,
        ),
        pane(1, 'Forward: activations →', picture(false)),
        pane(1, '← Backward: δ', picture(true)),
      ],
      {
        caption: html`${swatch(seriesColor(0))}positive, ${swatch(seriesColor(1))}negative; a thicker arrow carries more. A unit with a positive δ should have been lower.`,
      },
    );
  },
  details: ({ runs, data }) => [
    oneWeight(runs[0].peek('trace', []), data.side),
    columns(
      lossCard(runs),
      errorCard(runs, {
        caption: scoreFigures(
          runs[0],
          `Test error on ${classesOf(runs[0])
            .map(({ name }) => name)
            .join(', ')}`,
        ),
      }),
    ),
  ],
};
