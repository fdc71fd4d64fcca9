import fewLabels from '../../presets/few-labels.json' with { type: 'json' };
import { numbers, scoreText, whole } from '../../widgets/format.js';
import { ranked } from './conclusion.js';
import { asRecipe, needsLabels } from './experiment.js';
import { vary, withoutPretraining } from './vary.js';

/** @import { Layer, Recipe } from '../../../js/engine/wasm/simd/sdae.js' */
/** @import { Result } from './conclusion.js' */

export const LABELS = [100, 200, 500, 1000, 2000, 5000];
const SEEDS = [1, 2, 3];
/** Labelled examples that every arm sees in fine-tuning, however few are distinct. */
const PRESENTATIONS = 30_000;
/** Narrower than the preset's layers, since there are twelve runs to wait for. */
const UNITS = 192;

/** @param {Recipe} recipe @param {Partial<Layer>} [kind] @returns {Recipe} */
const withBareLayers = (recipe, kind) => ({
  ...recipe,
  layers: recipe.layers?.map(({ units }) => ({ units, ...kind })),
});

/** @type {Record<string, (denoising: Recipe) => Recipe>} */
const STARTS = {
  Random: withoutPretraining,
  ReLU: (recipe) => withBareLayers(withoutPretraining(recipe), { activation: 'relu' }),
  Plain: (recipe) => withBareLayers(vary(recipe, { finetune: { rate: 1 } })),
  Denoising: (recipe) => vary(recipe, { finetune: { rate: 1 } }),
};
export const ARMS = Object.keys(STARTS);

/** @template T @param {T[]} runs */
export const byArm = (runs) => ARMS.map((_, arm) => runs.slice(arm * SEEDS.length, (arm + 1) * SEEDS.length));

/** The transfer task on any number of classes: learn on the second half, and use on the first. @param {number} count */
function halves(count) {
  const [all, half] = [[...Array(count).keys()], Math.ceil(count / 2)];
  return { classes: all.slice(0, half), pretrain_classes: all.slice(half) };
}

/** @type {import('./experiment.js').Design} */
export default {
  declines: (data, { task }) =>
    needsLabels(data) ??
    (task === 'transfer' && data.classes < 3
      ? 'Learning on some classes and using others needs three or more, so this shows MNIST.'
      : undefined),
  controls: {
    labels: {
      kind: 'slider',
      label: 'Labelled digits',
      options: numbers(LABELS, whole),
      initial: 1000,
      reworded: ({ images }) => ({
        label: 'Labelled images',
        options: numbers(LABELS, (count) => (count < images ? `up to ${whole(count)}` : 'all')),
      }),
    },
    task: {
      kind: 'choice',
      label: 'Digits',
      options: [
        ['all', 'All ten'],
        ['transfer', 'Learn on 5–9, use on 0–4'],
      ],
      initial: 'all',
      reworded: () => ({
        label: 'Classes',
        options: [
          ['all', 'All'],
          ['transfer', 'Learn on half, use on the rest'],
        ],
      }),
    },
  },
  runs({ task, labels }, { classes }) {
    const layers = fewLabels.layers.map((layer) => ({ ...layer, units: UNITS }));
    const denoising = vary(asRecipe({ ...fewLabels, layers }), {
      data: { ...(task === 'transfer' && halves(classes)), labels },
      finetune: { epochs: PRESENTATIONS / labels },
    });
    return ARMS.flatMap((arm) =>
      SEEDS.map((seed) => ({
        name: `${arm}, run ${seed}`,
        recipe: { ...STARTS[arm](denoising), seed },
        tuned: { key: `pretraining ${task} ${labels} ${arm}`, fields: ['finetune.rate'] },
      })),
    );
  },

  async conclude({ arms, compare }) {
    const [sigmoid, relu, plain, denoising] = byArm(arms).map(ranked);
    const rival = relu[1].score.error < sigmoid[1].score.error ? relu : sigmoid;
    /** A gap counts only if the seeds do not overlap and the test set can resolve it. @param {Result[]} arm @param {Result[]} other */
    async function against(arm, other) {
      const same = 'no clear difference';
      const isApart = arm[2].score.error < other[0].score.error || other[2].score.error < arm[0].score.error;
      return isApart
        ? compare(arm[1], other[1], { lower: 'a clear gain', higher: 'a clear loss', same })
        : same;
    }
    const middle = (/** @type {Result[]} */ arm) => scoreText(arm[1].score);
    return `With ${whole(arms[0].run.trainingExamples)} labels, the better random start (${rival === relu ? 'ReLU' : 'sigmoid'}) misread ${middle(rival)}. Against that, plain autoencoders (${middle(plain)}) gave ${await against(plain, rival)}, and denoising ones (${middle(denoising)}) gave ${await against(denoising, rival)}.`;
  },
};
