import quickPen from '../../presets/quick-pen.json' with { type: 'json' };
import { scoreText } from '../../widgets/format.js';
import { asRecipe } from './experiment.js';

/** @type {import('./experiment.js').Design} */
export default {
  declines: () => 'The pad reads digits, so this lesson stays on MNIST.',
  controls: { model: { kind: 'text', initial: 'shipped' } },
  runs: () => [{ name: 'Trained here', recipe: asRecipe(quickPen) }],
  conclude: async ({ arms: [{ score }] }) =>
    `A small reader, from 10,000 digits and the simulated pen, misread ${scoreText(score)} of the test digits.`,
};
