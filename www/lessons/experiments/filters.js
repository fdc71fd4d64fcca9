import faster from '../../presets/filters.json' with { type: 'json' };
import tutorial from '../../presets/filters-tutorial.json' with { type: 'json' };
import { listed, numbers, scoreText } from '../../widgets/format.js';
import { outcomeOf, ranked } from './conclusion.js';
import { asRecipe, withProbe } from './experiment.js';
import { vary, varyTop } from './vary.js';

export const SWEEP = [0, 10, 20, 30, 50];
/** Every run is tested on the same images, damaged at this level. */
export const TEST_LEVEL = 0.2;

/** @type {import('./experiment.js').Design} */
export default {
  controls: {
    levels: {
      kind: 'several',
      label: 'Levels',
      options: numbers([...SWEEP, 70], (level) => `${level}%`),
      initial: [0, 20],
    },
    noise: {
      kind: 'choice',
      label: 'Noise',
      options: [
        ['mask', 'Masking'],
        ['gaussian', 'Gaussian'],
        ['salt-and-pepper', 'Salt and pepper'],
      ],
      initial: 'mask',
    },
    pace: {
      kind: 'choice',
      label: 'Pace',
      options: [
        ['filters', 'Fast'],
        ['filters-tutorial', 'Slow'],
      ],
      initial: 'filters',
    },
  },
  runs: ({ levels, noise: kind, pace }, data) =>
    levels.map((/** @type {number} */ level) => {
      const recipe = varyTop(asRecipe(pace === 'filters' ? faster : tutorial), {
        corruption: { kind, level: level / 100 },
      });
      return {
        name: kind === 'gaussian' ? `σ = ${level / 100}` : `${level}% corruption`,
        recipe: withProbe(vary(recipe, { measure: { corruption: { kind, level: TEST_LEVEL } } }), data),
      };
    }),

  async conclude({ arms, data, compare }) {
    /** @param {import('../../../js/engine/wasm/simd/sdae.js').Part} part @param {string} measure */
    async function winner(part, measure) {
      const outcomes = await Promise.all(arms.map(({ run }) => outcomeOf(run, part)));
      const all = arms.flatMap(({ name }, arm) => (outcomes[arm] ? [{ name, ...outcomes[arm] }] : []));
      const [best, ...others] = ranked(all);
      if (!best) return '';
      if (others.length === 0) return `The ${measure} was ${scoreText(best.score)}.`;
      const ties = (
        await Promise.all(
          others.map((other) => compare(best, other, { lower: [], same: [other.name], higher: [] })),
        )
      ).flat();
      const rival = all[0] === best ? others[0] : all[0];
      const figures = `${measure} ${scoreText(best.score)}, against ${scoreText(rival.score)} for ${rival.name}`;
      const feat =
        part === 'probe'
          ? 'had the most useful code'
          : `repaired ${data.item}s with ${100 * TEST_LEVEL}% damage best`;
      return `${best.name} ${feat}${ties.length > 0 ? `, in a tie with ${listed(ties)}` : ''} (${figures}).`;
    }
    const advice = arms.length === 1 ? 'Add a second level to compare it with.' : '';
    return [await winner('probe', 'probe error'), await winner('corrupted-test', 'squared error'), advice]
      .filter(Boolean)
      .join(' ');
  },
};
