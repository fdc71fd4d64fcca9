// Two pairs of runs. In each, the rule that makes the code sparse is the only difference.
import topK from '../../presets/k-sparse.json' with { type: 'json' };
import kl from '../../presets/sparse.json' with { type: 'json' };
import { fixed, numbers, scoreText } from '../../widgets/format.js';
import { smoothnessChange } from './conclusion.js';
import { asRecipe } from './experiment.js';
import { varyTop } from './vary.js';

/** @import { Result } from './conclusion.js' */

/** @type {import('./experiment.js').Design} */
export default {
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
    { name: 'No penalty', recipe: varyTop(asRecipe(kl), { sparsity: undefined }) },
    {
      name: 'KL penalty',
      recipe: varyTop(asRecipe(kl), { sparsity: { ...kl.layers[0].sparsity, target: rho } }),
    },
    { name: 'All kept', recipe: varyTop(asRecipe(topK), { top_k: undefined }) },
    {
      name: 'k-sparse',
      recipe: varyTop(asRecipe(topK), { top_k: { k, start: topK.layers[0].top_k.start } }),
    },
  ],

  async conclude({ arms: [free, penalised, all, few], made, compare }) {
    /** @param {Result} control @param {Result} sparse */
    async function effect(control, sparse) {
      const [before, after] = await Promise.all([control, sparse].map(({ run }) => run.ask('smoothness')));
      const error = await compare(sparse, control, {
        lower: 'a lower error',
        higher: 'a higher error',
        same: 'much the same error',
      });
      return `gave ${smoothnessChange(before, after)} (${fixed(before)} to ${fixed(after)}) and ${error} (${scoreText(control.score)} to ${scoreText(sparse.score)})`;
    }
    const [before, after] = await Promise.all([free, penalised].map(({ run }) => run.ask('activity', 1)));
    return `The KL penalty moved the mean activation from ${fixed(before.mean, 3)} to ${fixed(after.mean, 3)}, for a target of ${made.rho}. It ${await effect(free, penalised)}. Keeping only ${made.k} units ${await effect(all, few)}.`;
  },
};
