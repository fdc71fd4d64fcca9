// The three starting points that the pre-training lesson compares. scripts/tune-rates.js tunes their rates.
import { vary, withoutPretraining } from './vary.js';

/** @import { Recipe } from '../engine/wasm/simd/sdae.js' */

export const LABELS = [100, 200, 500, 1000, 2000, 5000];
export const ARMS = ['Random start', 'Plain', 'Denoising'];

/** The transfer task on any number of classes: learn on the second half, and use on the first. @param {number} count */
export function halves(count) {
  const [all, half] = [[...Array(count).keys()], Math.ceil(count / 2)];
  return { classes: all.slice(0, half), pretrain_classes: all.slice(half) };
}

/** What each task changes in the data. */
export const TASKS = { all: {}, transfer: halves(10) };

/** Labelled examples that every arm sees in fine-tuning, however few are distinct. */
const PRESENTATIONS = 80_000;

/** @param {Recipe} denoising @param {{ arm: string, task: keyof typeof TASKS, labels: number, rate: number, classes?: number }} choice */
export function armRecipe(denoising, { arm, task, labels, rate, classes = 10 }) {
  const recipe = vary(denoising, {
    data: { ...(task === 'transfer' && halves(classes)), labels },
    finetune: { epochs: PRESENTATIONS / labels, rate },
  });
  if (arm === 'Random start') return withoutPretraining(recipe);
  return arm === 'Plain' ? { ...recipe, layers: recipe.layers?.map(({ units }) => ({ units })) } : recipe;
}
