import deep from '../../presets/deep-autoencoder.json' with { type: 'json' };
import linear from '../../presets/linear-autoencoder.json' with { type: 'json' };
import pca from '../../presets/pca.json' with { type: 'json' };
import { numbers, percent, scoreText, significant } from '../../widgets/format.js';
import { asRecipe } from './experiment.js';
import { varyTop } from './vary.js';

/** @import { Result, Results } from './conclusion.js' */

const CODES = [5, 10, 20, 30, 60];
/** A difference under this share can be real, and is still not worth a lesson's words. */
const CLOSE = 0.02;
/** Under this share of the mean image's error, what is left is rounding. */
const EXACT = 0.001;

/** A code is never longer than its image. @param {number} codes @param {{ side: number }} data */
export const codesOf = (codes, { side }) => Math.min(codes, side ** 2);

/** @param {Result} arm @param {Result} pca @param {Results['compare']} compare */
async function againstPca(arm, pca, compare) {
  const [error, least] = [arm.score.error, pca.score.error];
  const order = await compare(arm, pca, { lower: -1, same: 0, higher: 1 });
  if (order === 0) return 'showed no clear difference from it';
  if (least < EXACT * (pca.score.trivial?.error ?? 0)) return order > 0 ? 'lost more' : 'lost no more';
  if (Math.abs(error / least - 1) < CLOSE) return `came within ${percent(CLOSE, 0)} of it`;
  if (error > 2 * least) return `had ${significant(error / least)} times its error`;
  return `was ${percent(Math.abs(1 - error / least), 0)} ${order < 0 ? 'better' : 'worse'}`;
}

/** @type {import('./experiment.js').Design} */
export default {
  controls: {
    codes: {
      kind: 'slider',
      label: 'Numbers in the rebuilt digits’ code',
      options: numbers(CODES),
      initial: 30,
      reworded: (data) => ({
        label: 'Numbers in the code',
        options: numbers(CODES, (codes) => `${codesOf(codes, data)}`),
      }),
    },
  },
  runs({ codes }, data) {
    /** @param {object} recipe @param {number} count */
    const narrowed = (recipe, count) => varyTop(asRecipe(recipe), { units: codesOf(count, data) });
    /** @param {string} name @param {number} count */
    const deepArm = (name, count) => ({
      name,
      recipe: narrowed(deep, count),
      tuned: { key: `bottleneck deep ${count}`, fields: ['finetune.rate'] },
    });
    return [
      { name: 'PCA', recipe: narrowed(pca, codes) },
      {
        name: 'Linear',
        recipe: narrowed(linear, codes),
        tuned: { key: `bottleneck linear ${codes}`, fields: ['pretrain.rate'] },
      },
      deepArm('Deep', codes),
      deepArm('Deep map', 2),
      { name: 'PCA map', recipe: narrowed(pca, 2) },
    ];
  },

  async conclude({ arms: [pca, linear, deep, deepMap, pcaMap], made, data, compare }) {
    const isExact = pca.score.error < EXACT * (pca.score.trivial?.error ?? 0);
    const first = isExact
      ? `lost next to nothing (${scoreText(pca.score)}), so this is no bottleneck for these images`
      : `had an error of ${scoreText(pca.score)}`;
    /** @param {Result} arm @param {Result} rival */
    const against = async (arm, rival) =>
      `${await againstPca(arm, rival, compare)} (${scoreText(arm.score)})`;
    return `With ${codesOf(made.codes, data)} numbers PCA ${first}. The linear autoencoder ${await against(linear, pca)}, and the deep one ${await against(deep, pca)}. With two numbers PCA had ${scoreText(pcaMap.score)}, and the deep one ${await against(deepMap, pcaMap)}.`;
  },
};
