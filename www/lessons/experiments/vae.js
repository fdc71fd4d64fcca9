// Two pairs of runs: with two codes for the maps, and with sixteen for the samples. In each, one is variational.
import vae from '../../presets/vae.json' with { type: 'json' };
import map from '../../presets/vae-map.json' with { type: 'json' };
import { fixed, numbers } from '../../widgets/format.js';
import { closeness, distancesOf } from './conclusion.js';
import { asRecipe } from './experiment.js';
import { vary } from './vary.js';

const SAMPLES = 1000;

/** @type {import('./experiment.js').Design} */
export default {
  controls: {
    beta: {
      kind: 'slider',
      label: 'Weight β of the pull',
      options: numbers([0.01, 0.1, 0.5, 1, 2, 4, 16]),
      initial: 1,
    },
  },
  runs: ({ beta }) =>
    /** @type {const} */ ([
      [vae, ''],
      [map, ', two numbers'],
    ]).flatMap(([recipe, size]) => [
      {
        name: `Plain${size}`,
        recipe: vary(asRecipe(recipe), { finetune: { variational: undefined, epochs: 12 } }),
      },
      {
        name: `Variational${size}`,
        recipe: vary(asRecipe(recipe), { finetune: { variational: { beta }, epochs: 12 } }),
      },
    ]),

  statesTrivial: true,

  async conclude({ arms: [plain, variational], made, data }) {
    const [own, same, fitted] = await Promise.all([
      distancesOf(variational.run, (seed) => variational.run.ask('standardCodes', SAMPLES, seed)),
      distancesOf(variational.run, (seed) => plain.run.ask('standardCodes', SAMPLES, seed)),
      distancesOf(variational.run, (seed) => plain.run.ask('randomCodes', SAMPLES, seed)),
    ]);
    return `At β = ${made.beta}, the variational model’s samples were at a distance of ${fixed(own[1], 0)} from real ${data.item}s (lower is closer). Given the same random codes, the plain model’s were ${closeness(same, own)} (${fixed(same[1], 0)}). Given codes from a bell curve fitted to its own, they were ${closeness(fitted, own)} (${fixed(fitted[1], 0)}).`;
  },
};
