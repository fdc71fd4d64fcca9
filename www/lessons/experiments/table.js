import classic from '../../presets/classic.json' with { type: 'json' };
import fast from '../../presets/fast.json' with { type: 'json' };
import logistic from '../../presets/logistic.json' with { type: 'json' };
import network from '../../presets/network.json' with { type: 'json' };
import published from '../../results/published.json' with { type: 'json' };
import reproduction from '../../results/reproduction.json' with { type: 'json' };
import { percent, scoreText, whole } from '../../widgets/format.js';
import { BETTER } from './conclusion.js';
import { asRecipe } from './experiment.js';
import { vary, withoutPretraining } from './vary.js';

/** @import { Results } from './conclusion.js' */

export const THESIS_BEST = published.thesis['thesis-stacked'];
const STACKED = vary(asRecipe(classic), { head: undefined });
const RATE = ['finetune.rate'];

export const MODELS = [
  {
    name: 'Logistic',
    full: reproduction['thesis-logistic'].runs[0],
    published: published.thesis['thesis-logistic'],
    recipe: logistic,
    fields: RATE,
  },
  {
    name: 'One hidden layer',
    full: reproduction['thesis-network'].runs[0],
    published: published.thesis['thesis-network'],
    recipe: network,
    fields: RATE,
  },
  {
    name: 'Stacked',
    full: reproduction['thesis-stacked'].runs[0],
    published: THESIS_BEST,
    recipe: STACKED,
    fields: [...RATE, 'init.scale'],
  },
  {
    name: 'Control',
    full: reproduction['thesis-control'].runs[0],
    recipe: withoutPretraining(STACKED),
    fields: [...RATE, 'init.scale'],
  },
];

/** A test error on MNIST of which only the total is known. @param {number} error */
function total(error, examples = 10_000) {
  const standard_error = Math.sqrt((error * (1 - error)) / examples);
  return {
    score: { error, standard_error, mistakes: Math.round(error * examples), examples, trivial: undefined },
    errors: undefined,
  };
}

/** @param {Results} results */
async function concludeBeat({ arms: [stack, control], made, compare }) {
  const { error, mistakes = 0, examples } = stack.score;
  const thesis = `the thesis’s ${percent(THESIS_BEST, 3)}`;
  const standing = await compare(stack, total(THESIS_BEST), {
    lower: `That beats ${thesis}`,
    higher: made.size < 1 ? `Cut short, it does not reach ${thesis}` : `That misses ${thesis}`,
    same: `That is ${error < THESIS_BEST ? 'under' : 'over'} ${thesis} by less than the test set can resolve: a tie`,
  });
  const effect = await compare(stack, control, {
    lower: 'helped',
    higher: 'did harm',
    same: 'made no clear difference',
  });
  return `The modern stack misread ${whole(mistakes)} of ${whole(examples)} test digits: ${scoreText(stack.score)}. ${standing}. Without pre-training it misread ${scoreText(control.score)}, so pre-training ${effect}.`;
}

/** @param {Results} results */
async function concludeTable({ arms: [, network, stacked, control], compare }) {
  const [fullStack, fullControl] = MODELS.slice(2).map(({ full }) =>
    total(full.test_errors / full.test_images),
  );
  return `At class size, the pre-trained stack (${scoreText(stacked.score)}) ${await compare(stacked, network, BETTER)} one hidden layer (${scoreText(network.score)}), and ${await compare(stacked, control, BETTER)} its control (${scoreText(control.score)}). At full size, by precomputed totals, the stack (${scoreText(fullStack.score)}) ${await compare(fullStack, fullControl, BETTER)} its control (${scoreText(fullControl.score)}).`;
}

/** @type {import('./experiment.js').Design} */
export default {
  declines: () =>
    'The thesis’s figures are for MNIST, so this lesson stays on it. The Lab can run the thesis presets on yours.',
  controls: {
    run: {
      kind: 'choice',
      label: 'Experiment',
      options: [
        ['class', 'The four models'],
        ['fast', `Beat ${percent(THESIS_BEST, 3)} live`],
      ],
      initial: 'class',
    },
  },
  runs: ({ run }) =>
    run === 'fast'
      ? [
          { name: 'Modern stack', recipe: asRecipe(fast) },
          { name: 'Without pre-training', recipe: withoutPretraining(asRecipe(fast)) },
        ]
      : MODELS.map(({ name, recipe, fields }) => ({
          name,
          recipe: asRecipe(recipe),
          tuned: { key: `table ${name}`, fields },
        })),
  conclude: (results) => (results.made.run === 'fast' ? concludeBeat : concludeTable)(results),
};
