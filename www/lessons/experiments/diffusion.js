import diffusion from '../../presets/diffusion.json' with { type: 'json' };
import { fixed, numbers } from '../../widgets/format.js';
import { compareSamples } from './conclusion.js';
import { asRecipe } from './experiment.js';
import { vary } from './vary.js';

export const STEPS = 20;

/** @type {import('./experiment.js').Design} */
export default {
  controls: {
    level: {
      kind: 'slider',
      label: 'The rival’s one noise level σ',
      options: numbers([0.3, 0.5, 1, 2, 5]),
      initial: 0.5,
    },
  },
  runs({ level }, { classes }) {
    // Narrower than the preset, since two train at once.
    const small = {
      ...asRecipe(diffusion),
      layers: asRecipe(diffusion).layers?.map((layer) => ({ ...layer, units: 256 })),
    };
    const range = { ...diffusion.finetune.diffusion, label: classes > 1 };
    return [
      { name: 'A range of levels', recipe: vary(small, { finetune: { diffusion: range, epochs: 22 } }) },
      {
        name: `σ = ${level} alone`,
        recipe: vary(small, { finetune: { diffusion: { ...range, low: level, high: level }, epochs: 22 } }),
      },
    ];
  },
  explainsFailure: true,
  statesTrivial: true,

  async conclude({ arms, made, data }) {
    const { order, distances } = await compareSamples(
      arms,
      async (run, count, seed) => (await run.ask('sample', { count, seed, steps: STEPS })).images,
    );
    const verdict = { lower: 'closer to', higher: 'further from', same: 'no clearly closer to' }[order];
    return `Trained on a range of noise levels, it drew samples ${verdict} real ${data.item}s than the same network trained at σ = ${made.level} alone: a distance of ${fixed(distances[0], 1)} against ${fixed(distances[1], 1)}, where the mean ${data.item}, repeated, would score 100.`;
  },
};
