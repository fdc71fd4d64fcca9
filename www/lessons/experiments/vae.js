// Two pairs of runs: with two codes for the maps, and with sixteen for the samples. In each, one is variational.
import vae from '../../presets/vae.json' with { type: 'json' };
import map from '../../presets/vae-map.json' with { type: 'json' };
import { fixed, numbers, scoreText } from '../../widgets/format.js';
import { compareSamples } from './conclusion.js';
import { asRecipe } from './experiment.js';
import { vary } from './vary.js';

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
      [map, ', two codes'],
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

  async conclude({ arms: [plain, variational], made, data }) {
    const { order, distances } = await compareSamples([variational, plain], (run, count, seed) =>
      run.ask('randomCodes', count, seed),
    );
    const verdict = { lower: 'closer to', higher: 'further from', same: 'no clearly closer to' }[order];
    return `At β = ${made.beta}, the variational model’s random codes decoded ${verdict} real ${data.item}s than the plain one’s: a distance of ${fixed(distances[0], 1)} against ${fixed(distances[1], 1)}. Its error in rebuilding was ${scoreText(variational.score)}, against ${scoreText(plain.score)}.`;
  },
};
