// What finished runs show, with the checks that every lesson's conclusion must pass.
import { fewExamplesText, listed, percent, scoreText, trivialText } from '../../widgets/format.js';

/** @import { Subject } from '../../../js/engine/fingerprint.js' */
/** @import { Model, Order, Outcome, Outline, Part, Recipe, Run } from '../../../js/engine/wasm/simd/sdae.js' */
/** @import { Design, Settings } from './experiment.js' */

/** @typedef {Omit<Model & Run, symbol>} Views */
/**
 * What a conclusion needs of a run, in the page or in Node.
 * @typedef {object} Finished
 * @property {string} name
 * @property {Recipe} [recipe]
 * @property {Outline} [outline]
 * @property {number} trainingExamples
 * @property {<K extends keyof Views>(method: K, ...args: Parameters<Views[K]>) => Promise<ReturnType<Views[K]> extends { result(): infer R } ? R : ReturnType<Views[K]>>} ask
 */
/** A run's final test score. @typedef {Outcome & { name: string, run: Finished }} Result */
/**
 * @typedef {object} Results
 * @property {Result[]} arms
 * @property {Settings} made
 * @property {Subject} data
 * @property {<T>(a: Outcome, b: Outcome, words: Record<Order, T>) => Promise<T>} compare chooses by how the error
 *   of `a` stands to that of `b`
 */

export const BETTER = { lower: 'did better than', higher: 'did worse than', same: 'tied with' };

/** @param {Finished} run @param {Part} [part] @param {number} [stage] by default the last */
export const outcomeOf = (run, part = 'test', stage = (run.outline?.stages.length ?? 1) - 1) =>
  run.ask('outcome', stage, part);

/** Lowest error first. @template {Outcome} T @param {T[]} outcomes */
export const ranked = (outcomes) => outcomes.toSorted((a, b) => a.score.error - b.score.error);

const DRAWS = [1, 2, 3];

/**
 * How far three draws of samples are from the test images, nearest first. Give one `run` for all arms: each would
 * make the same yardstick anew.
 * @param {Finished} run @param {(seed: number) => Promise<{ pixels: Uint8Array }>} sample
 */
export const distancesOf = async (run, sample) =>
  (await Promise.all(DRAWS.map(async (seed) => run.ask('distance', (await sample(seed)).pixels)))).sort(
    (a, b) => a - b,
  );

/** A gap counts only if the draws do not overlap, and it is over a tenth. @param {number[]} a @param {number[]} b */
export const closeness = (a, b) =>
  1.1 * a[2] < b[0] ? 'closer' : 1.1 * b[2] < a[0] ? 'further' : 'about as close';

/** @param {Design} design @param {Results} results @param {Result[]} onImages */
function caveats(design, { made, data }, onImages) {
  const [first] = onImages;
  const idle = onImages.filter(({ score }) => !score.trivial?.is_beaten).map(({ name }) => name);
  const lost =
    idle.length > 0 && idle.length < onImages.length ? ` Not clearly better: ${listed(idle)}.` : '';
  return [
    first && !design.statesTrivial && `${trivialText(first.score)}.${lost}`,
    ...(first ? fewExamplesText(first.score.examples) : []),
    made.size < 1 &&
      `This was a smaller version, with about ${percent(made.size, made.size < 0.01 ? 1 : 0)} of the epochs: the full run may end otherwise.`,
    data.fingerprint &&
      first &&
      'The rates were chosen on MNIST, and may suit one run better than another here.',
    !data.fingerprint &&
      design.runs(made, data).some(({ tuned }) => tuned) &&
      'Each run has its own rate, chosen on validation digits.',
  ].filter((caveat) => typeof caveat === 'string' && caveat !== '');
}

/**
 * @param {Design} design
 * @param {{ runs: Finished[], made: Settings, data: Subject }} finished
 * @param {(a: Outcome, b: Outcome) => Order | Promise<Order>} order the engine's `compare`
 * @returns {Promise<{ finding: string, caveats: string }>}
 */
export async function conclusionOf(design, { runs, made, data }, order) {
  const outcomes = await Promise.all(runs.map((run) => outcomeOf(run)));
  const arms = runs.flatMap((run, index) =>
    outcomes[index] ? [{ ...outcomes[index], name: run.name, run }] : [],
  );
  if (arms.length < runs.length) {
    const finding = 'Nothing can be concluded: this data has no test image that the runs did not train on.';
    return { finding, caveats: '' };
  }
  /** @type {Results} */
  const results = {
    arms,
    made,
    data,
    compare: async (a, b, words) =>
      words[await order({ score: a.score, errors: a.errors }, { score: b.score, errors: b.errors })],
  };
  const onImages = arms.filter(({ run }) => run.outline?.images);
  const isVoid =
    !design.explainsFailure && onImages.length > 0 && !onImages.some(({ score }) => score.trivial?.is_beaten);
  const finding = isVoid
    ? `No run did clearly better than an answer that ignores the ${data.item}, so comparing them shows nothing. The lowest error was ${scoreText(ranked(onImages)[0].score)}.`
    : ((await design.conclude?.(results)) ?? '');
  return { finding, caveats: caveats(design, results, onImages).join(' ') };
}
