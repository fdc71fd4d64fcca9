// What a run can be judged by.
import { withValue } from '../../../js/engine/recipes.js';
import { PROBE_LABELS } from '../../lessons/experiments/experiment.js';

/** @import { Measurement, Part, Progress, Score } from '../../../js/engine/wasm/simd/sdae.js' */
/** @typedef {Exclude<keyof Measurement, 'stage' | 'epoch'>} Field */
/**
 * @typedef {object} Measure
 * @property {string} name follows "Validation" or "Test"
 * @property {string} choice
 * @property {boolean} [isRate] a share of mistakes, shown in per cent
 * @property {Field} validation
 * @property {Field} test
 * @property {Part} part on the validation examples
 * @property {(recipe: any) => boolean} suits
 * @property {(recipe: any, all: any[]) => any} [ask] has a recipe measure it, in the same way as all the others
 */

/** The same for every run, whatever noise it trains with. */
const DAMAGE = { kind: 'mask', level: 0.3 };

/** @param {any} recipe */
const classifies = ({ head, finetune }) =>
  finetune ? finetune.task !== 'reconstruct' && !finetune.variational && !finetune.diffusion : Boolean(head);

/** @param {any} recipe @param {string} name @param {unknown} value */
const measuring = (recipe, name, value) =>
  withValue(recipe, `measure.${name}`, recipe.measure?.[name] ?? value);

/** @type {Record<string, Measure>} */
export const MEASURES = {
  error: {
    name: 'error',
    choice: 'Error',
    isRate: true,
    validation: 'validation',
    test: 'test',
    part: 'validation',
    suits: classifies,
  },
  clean: {
    name: 'squared error',
    choice: 'Squared error, clean',
    validation: 'validation',
    test: 'test',
    part: 'validation',
    suits: (recipe) => !classifies(recipe),
  },
  damaged: {
    name: 'squared error, damaged',
    choice: 'Squared error, damaged',
    validation: 'validation_corrupted',
    test: 'corrupted',
    part: 'corrupted-validation',
    suits: (recipe) => !classifies(recipe) && !recipe.finetune?.diffusion,
    ask: (recipe) => measuring(recipe, 'corruption', DAMAGE),
  },
  probe: {
    name: 'probe error',
    choice: 'Linear probe’s error',
    isRate: true,
    validation: 'validation_probe',
    test: 'probe',
    part: 'validation-probe',
    suits: (recipe) => recipe.layers?.length > 0,
    ask: (recipe, all) =>
      measuring(recipe, 'probe', Math.min(PROBE_LABELS, ...all.map(({ data }) => data?.train ?? Infinity))),
  },
  elbo: {
    name: 'negative ELBO',
    choice: '−ELBO',
    validation: 'validation_negative_elbo',
    test: 'negative_elbo',
    part: 'validation-elbo',
    suits: (recipe) => Boolean(recipe.finetune?.variational),
  },
};

/** Noise is there to help with damaged images, so it is not judged on clean ones. @param {any[]} recipes @param {string[]} paths that are swept */
export function usualMeasure(recipes, paths) {
  const suitsAll = (/** @type {string} */ id) => recipes.every(MEASURES[id].suits);
  const ids = [...(paths.some((path) => path.includes('corruption')) ? ['damaged'] : []), 'elbo', 'error'];
  return [...ids, 'clean', 'probe'].find(suitsAll) ?? 'error';
}

/**
 * A finished run's score, if it has one of this kind.
 * @param {Progress | undefined} progress @param {Measure} measure @param {'validation' | 'test'} set
 */
export function scoreOf(progress, measure, set) {
  const score = progress?.state === 'done' ? progress.result?.[measure[set]] : undefined;
  return (score?.mistakes !== undefined) === Boolean(measure.isRate) ? score : undefined;
}

/** @param {Measure} measure @param {'validation' | 'test'} set */
export const headingOf = ({ name, isRate }, set) =>
  `${set === 'test' ? 'Test' : 'Validation'} ${name}${isRate ? ' (%)' : ''}`;

/** In the units of its heading. @param {Score} score */
export const amountOf = ({ error, mistakes }) =>
  Number((mistakes === undefined ? error : 100 * error).toPrecision(7));
