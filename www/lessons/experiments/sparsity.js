// Two pairs of runs. In each, the rule that makes the code sparse is the only difference.
import topK from '../../presets/k-sparse.json' with { type: 'json' };
import kl from '../../presets/sparse.json' with { type: 'json' };
import { numbers, scoreText } from '../../widgets/format.js';
import { outcomeOf } from './conclusion.js';
import { asRecipe, withProbe } from './experiment.js';
import { vary, varyTop } from './vary.js';

/** Fewer than the presets have, since there are four runs to wait for. */
const EPOCHS = 5;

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
  runs: ({ rho, k }, data) =>
    [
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
    ].map(({ name, recipe }) => ({
      name,
      recipe: withProbe(vary(recipe, { pretrain: { epochs: EPOCHS } }), data),
    })),

  async conclude({ arms, compare }) {
    const [free, penalised, all, few] = arms;
    const probes = await Promise.all(arms.map(({ run }) => outcomeOf(run, 'probe')));
    /** @param {typeof free} control @param {typeof free} sparse */
    async function effect(control, sparse) {
      const [before, after] = [control, sparse].map((arm) => probes[arms.indexOf(arm)]);
      const copy = await compare(sparse, control, {
        lower: 'a better copy',
        higher: 'a worse copy',
        same: 'as good a copy',
      });
      if (!before || !after) return `${copy} (${scoreText(control.score)} to ${scoreText(sparse.score)})`;
      const code = await compare(after, before, {
        lower: 'a better code',
        higher: 'a worse code',
        same: 'no clear change in the code',
      });
      return `${copy} and ${code} (probe error ${scoreText(before.score)} to ${scoreText(after.score)})`;
    }
    return `The KL penalty gave ${await effect(free, penalised)}. Keeping only the strongest units gave ${await effect(all, few)}.`;
  },
};
