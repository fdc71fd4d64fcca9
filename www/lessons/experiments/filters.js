import faster from '../../presets/filters.json' with { type: 'json' };
import tutorial from '../../presets/filters-tutorial.json' with { type: 'json' };
import { fixed, listed, numbers, scoreText } from '../../widgets/format.js';
import { outcomeOf, ranked, smoothnessChange } from './conclusion.js';
import { asRecipe } from './experiment.js';
import { vary, varyTop } from './vary.js';

export const SWEEP = [0, 10, 20, 30, 50];
/** Every run is tested on the same images, damaged at this level. */
export const TEST_LEVEL = 0.2;

/** @type {import('./experiment.js').Design} */
export default {
  controls: {
    levels: {
      kind: 'several',
      label: 'Corruption levels',
      options: numbers([...SWEEP, 70], (level) => `${level}%`),
      initial: [0, 20],
    },
    noise: {
      kind: 'choice',
      label: 'Kind of noise',
      options: [
        ['mask', 'Masking'],
        ['gaussian', 'Gaussian'],
        ['salt-and-pepper', 'Salt and pepper'],
      ],
      initial: 'mask',
    },
    pace: {
      kind: 'choice',
      label: 'Settings',
      options: [
        ['filters', 'Faster'],
        ['filters-tutorial', 'The tutorial’s'],
      ],
      initial: 'filters',
    },
  },
  runs: ({ levels, noise: kind, pace }) =>
    levels.map((/** @type {number} */ level) => ({
      name: kind === 'gaussian' ? `σ = ${level / 100}` : `${level}% corruption`,
      recipe: vary(
        varyTop(asRecipe(pace === 'filters' ? faster : tutorial), {
          corruption: { kind, level: level / 100 },
        }),
        {
          measure: { corruption: { kind, level: TEST_LEVEL } },
        },
      ),
    })),

  async conclude({ arms, data, compare }) {
    const levels = await Promise.all(
      arms.map(async ({ name, run, ...clean }) => ({
        name,
        clean,
        smoothness: await run.ask('smoothness'),
        ...((await outcomeOf(run, 'corrupted-test')) ?? clean),
      })),
    );
    const [low] = levels;
    if (levels.length === 1)
      return `The filters have a smoothness of ${fixed(low.smoothness)}. Add a second level to compare it with.`;

    const [best, ...others] = ranked(levels);
    const ties = await Promise.all(
      others.map((other) => compare(best, other, { lower: [], same: [other.name], higher: [] })),
    );
    const tied = ties.flat().length > 0 ? `, in a tie with ${listed(ties.flat())}` : '';
    const winner =
      levels.length > 2
        ? `Of ${levels.length} levels, ${best.name} restored the test damage best${tied}. `
        : '';
    const high = best === low ? others[0] : best;
    const restoring = await compare(high, low, {
      lower: 'better',
      higher: 'worse',
      same: 'with no clear difference',
    });
    return `${winner}Going from ${low.name} to ${high.name} gave ${smoothnessChange(low.smoothness, high.smoothness)} (${fixed(low.smoothness)} to ${fixed(high.smoothness)}), and corrupted ${data.item}s were restored ${restoring} (error ${scoreText(low.score)} to ${scoreText(high.score)}). On clean ${data.item}s the error went from ${scoreText(low.clean.score)} to ${scoreText(high.clean.score)}.`;
  },
};
