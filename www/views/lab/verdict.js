// Which value of a sweep is best on validation data, and whether that can be said at all.
import { compute } from '../../runs/pool.js';
import { listed, scoreText, trivialText } from '../../widgets/format.js';
import { MEASURES, scoreOf } from './measures.js';

/** @import { Score } from '../../../js/engine/wasm/simd/sdae.js' */
/** @import { Run } from '../../runs/run.js' */
/** @import { Axis, Sweep } from './sweep.js' */
/** A cell whose seeds all have a score, lowest first. @typedef {{ values: string[], name: string, mean: Score, seeds: { run: Run, score: Score }[] }} Point */

/** Settings that change what a run is asked, so that a lower error is only an easier question. */
const OF_THE_TEST = /^(measure\.(corruption|probe)|seed$|data\.(validation|divisor|classes|leave_out)$)/;
const MOST_TIES_NAMED = 4;

/** @param {Score[]} scores @returns {Score} */
export const meanOf = (scores) => ({
  ...scores[0],
  error: scores.reduce((sum, { error }) => sum + error, 0) / scores.length,
});

/** @param {Sweep} sweep @param {Run[]} runs cell after cell @returns {Point[]} */
export const pointsOf = ({ cells, seeds: count, measure }, runs) =>
  cells.flatMap(({ values, name }, index) => {
    const seeds = runs
      .slice(index * count, (index + 1) * count)
      .flatMap((run) => {
        const score = scoreOf(run.progress, MEASURES[measure], 'validation');
        return score ? [{ run, score }] : [];
      })
      .sort((a, b) => a.score.error - b.score.error);
    return seeds.length === count
      ? [{ values, name, seeds, mean: meanOf(seeds.map(({ score }) => score)) }]
      : [];
  });

/** How many labels the probes had. Small data can cut some down more than others. @param {Point[]} points */
export const probeLabels = (points) => [
  ...new Set(points.map(({ seeds }) => seeds[0].run.recipe?.measure?.probe)),
];

/** The same probe on the pixels, if that is what the sweep measures. @param {Sweep} sweep @param {Point[]} points */
export function pixelProbe({ measure }, points) {
  const scores = points.flatMap(({ seeds }) =>
    seeds.flatMap(({ run }) => run.progress?.result?.validation_pixel_probe ?? []),
  );
  return measure === 'probe' && scores.length > 0 && probeLabels(points).length === 1
    ? meanOf(scores)
    : undefined;
}

/** Whether runs that differ only in this axis ended on the very same numbers. @param {Point[]} points @param {number} axis */
function isIdle(points, axis) {
  const numbers = (/** @type {Point} */ { seeds }) =>
    `${seeds.map(({ run, score }) => [run.progress?.loss, score.error])}`;
  const rest = (/** @type {Point} */ { values }) => `${values.toSpliced(axis, 1)}`;
  const pairs = points.flatMap((a, at) =>
    points.slice(at + 1).flatMap((b) => (rest(a) === rest(b) ? [[a, b]] : [])),
  );
  return pairs.length > 0 && pairs.every(([a, b]) => numbers(a) === numbers(b));
}

/** @param {Point} point */
const middle = ({ seeds }) => seeds[Math.floor((seeds.length - 1) / 2)];

/** A gap counts only if the seeds do not overlap, and the validation examples can resolve it. @param {Point} best @param {Point} other @param {Sweep} sweep */
async function isClearlyAhead(best, other, { measure }) {
  if (best.seeds.some(({ score }) => score.error >= other.seeds[0].score.error)) return false;
  const [a, b] = await Promise.all(
    [best, other].map((point) => middle(point).run.outcome(MEASURES[measure].part)),
  );
  return (
    Boolean(a && b) && (await compute('compare', /** @type {any} */ (a), /** @type {any} */ (b))) === 'lower'
  );
}

/** @param {Axis} axis @param {string[]} values that have a score, the best first */
function edge({ name, kind }, values) {
  const [value] = values;
  const numbers = [...new Set(values)].map(Number).filter(Number.isFinite);
  if (kind !== 'number' || numbers.length < 3) return '';
  const end = { [Math.min(...numbers)]: 'smallest', [Math.max(...numbers)]: 'largest' }[value];
  return end && Number(value) !== 0 ? `That is the ${end} ${name} tried, so the best may lie beyond it.` : '';
}

/** @param {Run[]} runs none of which has a score */
function withoutScores(runs) {
  if (runs.every((run) => run.progress?.failure))
    return 'Every run diverged, so none is best. Try lower rates.';
  if (!runs.some((run) => run.state === 'done')) return 'No run finished, so none is best.';
  return runs.some((run) => run.failure)
    ? 'No value finished with every seed, so none is best.'
    : 'No run has a validation score of this kind. Set Data validation, or choose another measure.';
}

/** @param {Sweep} sweep @param {Run[]} runs all over @returns {Promise<{ text: string, winner?: Run }>} */
export async function verdictOf(sweep, runs) {
  const { axes, seeds, cells } = sweep;
  const points = pointsOf(sweep, runs);
  const [best, ...rest] = points.toSorted((a, b) => a.mean.error - b.mean.error);
  if (!best) return { text: withoutScores(runs) };
  const { run, score } = middle(best);
  if (score.trivial && !score.trivial.is_beaten)
    return { text: `${trivialText(score)}. No run is clearly better, so none is best.` };
  const idle = axes.filter((_, axis) => isIdle(points, axis));
  const idleText = idle.map(
    ({ name }) => `${name} has no effect in this recipe: every value gave the very same numbers.`,
  );
  if (idle.length === axes.length) return { text: `${idleText.join(' ')} So none is best.` };
  const unfair = axes.find(({ path }) => OF_THE_TEST.test(path));
  if (unfair)
    return { text: `${unfair.name} changes the test or the luck, and not the method, so none is best.` };
  if (sweep.measure === 'probe' && probeLabels(points).length > 1)
    return {
      text: 'The probes had different numbers of labels, so none is best. Set measure.probe to the fewest.',
    };
  if (rest.length === 0)
    return { text: `Only ${best.name} has a score: ${scoreText(best.mean)}.`, winner: run };

  // Two cells may be one recipe.
  const others = rest.filter((other) => middle(other).run.keeper?.key !== run.keeper?.key);
  const areBehind = await Promise.all(others.map((other) => isClearlyAhead(best, other, sweep)));
  const ties = others.filter((_, index) => !areBehind[index]).map(({ values }) => values.join(' with '));
  const tied = ties.length > MOST_TIES_NAMED ? `${ties.length} others` : listed(ties);
  const [pixels, missing] = [pixelProbe(sweep, points), cells.length - points.length];
  const sentences = [
    `Best on validation: ${best.name}, with ${scoreText(best.mean)}${seeds > 1 ? ` over ${seeds} seeds` : ''}${tied && `, and no clear difference from ${tied}`}.`,
    ...idleText,
    ...axes.map((axis, at) =>
      idle.includes(axis) || tied
        ? ''
        : edge(
            axis,
            [best, ...rest].map(({ values }) => values[at]),
          ),
    ),
    pixels
      ? `The same probe on the pixels gets ${scoreText(pixels)}.`
      : score.trivial && `${trivialText(score)}.`,
    missing > 0 &&
      `${missing} of ${cells.length} could not be scored, and ${missing > 1 ? 'are' : 'is'} left out.`,
  ];
  return { text: sentences.filter(Boolean).join(' '), winner: run };
}
