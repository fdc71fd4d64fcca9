import logistic from '../../presets/logistic.json' with { type: 'json' };
import xor from '../../presets/xor.json' with { type: 'json' };
import { numbers, scoreText } from '../../widgets/format.js';
import { asRecipe, needsLabels } from './experiment.js';
import { varyTop } from './vary.js';

export const XOR = asRecipe(xor);

/** @param {import('../../../js/engine/wasm/simd/sdae.js').Score} score */
export const pointsRight = ({ examples, mistakes = 0 }) =>
  `${examples - mistakes} of ${examples} points right`;

/** @type {import('./experiment.js').Design} */
export default {
  declines: needsLabels,
  controls: {
    hidden: {
      kind: 'slider',
      label: 'Hidden units for XOR',
      options: numbers([1, 2, 3, 4, 8, 16]),
      initial: 4,
    },
  },
  runs: ({ hidden }) => [
    { name: 'Logistic regression', recipe: logistic },
    { name: 'XOR, no hidden layer', recipe: { ...XOR, layers: [] } },
    { name: `XOR, ${hidden} hidden`, recipe: varyTop(XOR, { units: hidden }) },
  ],
  explainsFailure: true,

  async conclude({ arms: [{ score }, flat, hidden], made, data }) {
    const remedy = made.hidden === 1 ? 'one unit still makes only one cut' : 'try more units or another seed';
    const outcome =
      hidden.score.mistakes === 0
        ? 'solved it'
        : `did not solve it either, with ${pointsRight(hidden.score)}: ${remedy}`;
    const standing = score.trivial?.is_beaten ? '' : ', which is not clearly better than guessing';
    return `One layer misread ${scoreText(score)} of the test ${data.item}s${standing}. On XOR it got only ${pointsRight(flat.score)}. A hidden layer of ${made.hidden} ${outcome}.`;
  },
};
