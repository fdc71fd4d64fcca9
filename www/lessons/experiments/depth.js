// Sigmoid units from the usual random start, and four runs that each change one thing.
import deep from '../../presets/deep-sigmoid.json' with { type: 'json' };
import { numbers, scoreText, significant } from '../../widgets/format.js';
import { BETTER } from './conclusion.js';
import { asRecipe, needsLabels } from './experiment.js';
import { vary, withoutPretraining } from './vary.js';

/** How the first layer's gradient stood to the top hidden layer's at the first update. @param {import('./conclusion.js').Result} arm */
async function reach({ run }) {
  const [{ sizes }] = (await run.ask('history')).gradients;
  const ratio = sizes[sizes.length - 2] / sizes[0];
  if (!(ratio > 0 && ratio < Infinity)) return 'too small to compare with';
  if (ratio > 0.5 && ratio < 2) return 'about the same as';
  return `${significant(Math.max(ratio, 1 / ratio))} times ${ratio > 1 ? 'smaller' : 'larger'} than`;
}

/** @type {import('./experiment.js').Design} */
export default {
  declines: needsLabels,
  controls: {
    depth: { kind: 'slider', label: 'Hidden layers', options: numbers([2, 3, 4, 6, 8, 10]), initial: 6 },
  },
  runs({ depth }) {
    const pretrained = vary(
      { ...asRecipe(deep), layers: Array(depth).fill(deep.layers[0]) },
      { init: { scale: 1 } },
    );
    const usual = withoutPretraining(pretrained);
    return [
      { name: 'Small weights', recipe: vary(usual, { init: { scale: 0.1 } }) },
      { name: 'Large weights', recipe: vary(usual, { init: { scale: 10 } }) },
      { name: 'Usual weights', recipe: usual },
      {
        name: 'ReLU',
        recipe: { ...usual, layers: Array(depth).fill({ ...deep.layers[0], activation: 'relu' }) },
      },
      { name: 'Pre-trained', recipe: pretrained },
    ];
  },

  async conclude({ arms: [small, large, usual, relu, pretrained], compare }) {
    const isBest = await Promise.all(
      [small, large, usual, relu].map((rival) =>
        compare(pretrained, rival, { lower: true, same: false, higher: false }),
      ),
    );
    const moral = isBest.every(Boolean)
      ? 'It was the best of the five'
      : 'So pre-training was not needed here';
    return `With small weights, the first layer’s gradient was ${await reach(small)} the top layer’s. Pre-training (${scoreText(pretrained.score)}) ${await compare(pretrained, usual, BETTER)} the usual weights (${scoreText(usual.score)}), and ${await compare(pretrained, relu, BETTER)} ReLU units (${scoreText(relu.score)}). ${moral}.`;
  },
};
