import tiny from '../../presets/tiny.json' with { type: 'json' };
import { numbers, scoreText } from '../../widgets/format.js';
import { asRecipe, needsLabels } from './experiment.js';
import { vary } from './vary.js';

export const TINY = asRecipe(tiny);
const GOOD_RATE = tiny.finetune.rate;

/** @type {import('./experiment.js').Design} */
export default {
  declines: needsLabels,
  controls: {
    rate: {
      kind: 'slider',
      label: 'Learning rate α',
      options: numbers([0.001, 0.01, 0.1, 0.3, 1, 3, 10, 100]),
      initial: GOOD_RATE,
    },
  },
  runs: ({ rate }) => [{ name: `Rate ${rate}`, recipe: vary(TINY, { finetune: { rate } }) }],
  explainsFailure: true,

  async conclude({ arms: [{ score }], made: { rate }, data }) {
    const result = `At rate ${rate} the network misread ${scoreText(score)} of the test ${data.item}s.`;
    const { error: guessing = 0, is_beaten: isBetter = false } = score.trivial ?? {};
    if (isBetter && score.error < guessing / 4)
      return `${result} It learnt. Raise the rate to find where the steps start to overshoot.`;
    const verdict = isBetter
      ? 'It learnt only a little'
      : 'It failed: that is not clearly better than guessing';
    // Only on MNIST is it known that five units can do better.
    const cause =
      data.fingerprint || rate === GOOD_RATE
        ? 'Try other rates, to see whether the steps, the five units or the data are the limit'
        : rate > GOOD_RATE
          ? 'The steps were too large: look for hidden units stuck at 0 or 1, whose δ is nearly zero'
          : 'The steps were too small to get there in time';
    return `${result} ${verdict}. ${cause}.`;
  },
};
