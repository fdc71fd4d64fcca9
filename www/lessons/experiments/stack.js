import classic from '../../presets/classic.json' with { type: 'json' };
import quick from '../../presets/quick.json' with { type: 'json' };
import { scoreText, whole } from '../../widgets/format.js';
import { BETTER, outcomeOf } from './conclusion.js';
import { asRecipe, needsLabels } from './experiment.js';

/** @import { Outline, Training } from '../../../js/engine/wasm/simd/sdae.js' */

/** As many epochs as fine-tuning has, so that its gain is not merely that of training for longer. @type {Training} */
const HEAD = { epochs: 20, batch: 50, optimizer: 'adam', rate: 0.01, schedule: 'linear' };

/** @param {Outline | undefined} outline */
export const headStage = (outline) => outline?.stages.findIndex(({ kind }) => kind === 'head');

/** @type {import('./experiment.js').Design} */
export default {
  declines: needsLabels,
  controls: {
    preset: {
      kind: 'choice',
      label: 'Network',
      options: [
        ['classic', 'Classic'],
        ['quick', 'Quick'],
      ],
      initial: 'classic',
    },
    head: {
      kind: 'choice',
      label: 'Head',
      options: [
        ['softmax', 'Softmax'],
        ['svm', 'Support vector machine'],
      ],
      initial: 'softmax',
    },
  },
  runs({ preset, head: kind }) {
    const stack = asRecipe(preset === 'classic' ? classic : quick);
    /** @type {Training} */
    const head = kind === 'svm' ? { ...HEAD, loss: 'svm' } : HEAD;
    const tuned = (/** @type {string} */ name) => ({ key: `stack ${name} ${kind}`, fields: ['head.rate'] });
    return [
      { name: preset, recipe: { ...stack, head }, tuned: tuned(preset) },
      { name: 'Head on pixels', recipe: { data: stack.data, head }, tuned: tuned('pixels') },
    ];
  },

  async conclude({ arms: [tuned, pixels], made, data, compare }) {
    const frozen = (await outcomeOf(tuned.run, 'test', headStage(tuned.run.outline))) ?? tuned;
    const effect = await compare(tuned, frozen, {
      lower: 'cut that to',
      higher: 'raised that to',
      same: 'made no clear difference:',
    });
    const warps = tuned.run.recipe?.finetune?.distortion ? ', on warped images,' : '';
    return `On frozen features, learnt without labels, ${made.head === 'svm' ? 'a linear SVM' : 'a softmax head'} misread ${scoreText(frozen.score)} of the test ${data.item}s: it ${await compare(frozen, pixels, BETTER)} the same head on the pixels (${scoreText(pixels.score)}). Fine-tuning${warps} ${effect} ${scoreText(tuned.score)}, or ${whole(tuned.score.mistakes ?? 0)} of ${whole(tuned.score.examples)}.`;
  },
};
