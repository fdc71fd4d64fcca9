import { html } from 'lit/html.js';
import { errorCard, lossCard } from '../../widgets/curves.js';
import { hourglass } from '../../widgets/hourglass.js';
import { choice } from '../../widgets/inputs.js';
import { columns, mainFigure, note, pane, seriesColor, swatch, table } from '../../widgets/layout.js';
import { plot } from '../../widgets/plot.js';
import { datedScore } from '../../widgets/scores.js';
import design from '../experiments/depth.js';

/** @import { Lesson } from '../state.js' */
/** @import { Mark } from '../../widgets/marks.js' */

/** @type {[number, string][]} */
const MOMENTS = [
  [0, 'At the start'],
  [-1, 'Latest'],
];

/** @type {Lesson} */
export default {
  ...design,
  text: [
    'A layer learns from the gradient that reaches it. On the way down from the loss, that is multiplied at every layer by the weights, and by the slope of the sigmoid, each unit’s S-shaped curve, which is at most ¼. It can fade to nothing, or swell into noise.',
    'The first cure was to pre-train each layer as an autoencoder. Later came simpler ones: weights of the right size, and ReLU units, whose slope is 0 or 1.',
  ],
  guess: 'If small weights make the gradient vanish, will large ones cure it?',
  machine: ({ runs }) =>
    hourglass(runs[2], { focus: 'encoder', remark: 'Many layers between the loss and the pixels.' }),
  formula: ['δ_l = ( W^⊤ δ_l+1 ) ⊙ f ′', 'f ′ = f ( 1 − f ) ≤ 1//4'],
  symbols: {
    δ: ['loss', 'the gradient at layer l'],
    'W^⊤': ['encoder', 'the weights above, in reverse'],
    '⊙': ['input', 'times, unit by unit'],
    f: ['code', 'the sigmoid, with slope f ′'],
  },
  why: 'A product of many factors vanishes or explodes unless each is near 1. Good starting weights keep them there.',
  today:
    'Networks now have hundreds of layers and no pre-training by layer. They rely on scaled starting weights, ReLU-like units, normalisation, and skip connections that hand the gradient straight down.',
  sources: [
    'Bengio, Lamblin, Popovici and Larochelle, Greedy Layer-Wise Training of Deep Networks (2007).',
    'Glorot, Bordes and Bengio, Deep Sparse Rectifier Neural Networks (2011).',
    'Glorot and Bengio, Understanding the Difficulty of Training Deep Feedforward Neural Networks (2010).',
    'He, Zhang, Ren and Sun, Deep Residual Learning for Image Recognition (2015).',
  ],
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
    const chart = plot({
      x: { label: 'Layer, from the pixels up', domain: [0.7, made.depth + 1.3], ticks },
      y: { label: 'Gradient size', isLog: true },
      marks,
      shape: 'fill',
    });
    const rows = runs.map((run, index) => [html`${swatch(seriesColor(index))}${run.name}`, datedScore(run)]);
    return mainFigure(
      `Gradients by layer, ${display.moment === 0 ? 'at the start' : 'latest'}`,
      [
        pane(2.2, '', chart),
        pane(
          1,
          '',
          table(['Start', 'Test error'], rows),
          note(
            'Each run differs from “Usual weights” in one thing. The size is the root mean square over a layer’s weights.',
          ),
        ),
      ],
      { tools: choice('When', MOMENTS, display.moment, (moment) => state.show({ moment }), true) },
    );
  },
  details: ({ runs }) => columns(lossCard(runs), errorCard(runs)),
};
