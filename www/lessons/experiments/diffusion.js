import diffusion from '../../presets/diffusion.json' with { type: 'json' };
import { fixed, numbers } from '../../widgets/format.js';
import { closeness, distancesOf } from './conclusion.js';
import { asRecipe } from './experiment.js';
import { vary } from './vary.js';

export const STEPS = 20;
const SAMPLES = 500;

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
    const [range, single] = await Promise.all(
      arms.map(({ run }) =>
        distancesOf(
          arms[0].run,
          async (seed) => (await run.ask('sample', { count: SAMPLES, seed, steps: STEPS })).images,
        ),
      ),
    );
    return `Trained on a range of noise levels, it drew samples at a distance of ${fixed(range[1], 1)} from real ${data.item}s (lower is closer). Trained at σ = ${made.level} alone, the same network’s were ${closeness(single, range)} (${fixed(single[1], 1)}).`;
  },
};
