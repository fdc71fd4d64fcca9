// The three starting points that the pre-training lesson compares. scripts/tune-rates.js tunes their rates.
import { vary, withoutPretraining } from './vary.js';

/** @import { Recipe } from '../engine/wasm/simd/sdae.js' */

export const LABELS = [100, 200, 500, 1000, 2000, 5000];
export const ARMS = ['Random start', 'Plain', 'Denoising'];

/** What each task changes in the data. */
export const TASKS = { all: {}, transfer: { classes: [0, 1, 2, 3, 4], pretrain_classes: [5, 6, 7, 8, 9] } };

/** Labelled examples that every arm sees in fine-tuning, however few are distinct. */
const PRESENTATIONS = 80_000;

/** @param {Recipe} denoising @param {{ arm: string, task: keyof typeof TASKS, labels: number, rate: number }} choice */
export function armRecipe(denoising, { arm, task, labels, rate }) {
  const recipe = vary(denoising, {
    data: { ...TASKS[task], labels },
    finetune: { epochs: PRESENTATIONS / labels, rate },
  });
  if (arm === 'Random start') return withoutPretraining(recipe);
  return arm === 'Plain' ? { ...recipe, layers: recipe.layers?.map(({ units }) => ({ units })) } : recipe;
}
