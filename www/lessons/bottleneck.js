import { html } from 'lit/html.js';
import { classesOf } from '../widgets/classes.js';
import { compare, percent, scoreText, whole } from '../widgets/format.js';
import { numbers } from '../widgets/inputs.js';
import { bySize, card, columns, keyFigures, seriesColor } from '../widgets/layout.js';
import { legend, plot } from '../widgets/plot.js';
import { oneTile, strips } from '../widgets/tiles.js';
import { preset } from './presets.js';
import { varyTop } from './vary.js';
import { allTests, anItem } from './wording.js';

/** @import { Lesson, LessonState } from '../app/lesson.js' */
/** @import { Run } from '../engine/run.js' */
/** @import { Mark } from '../widgets/marks.js' */

const MAPPED_DIGITS = 700;
/** The engine's limit for exact PCA. */
const MAX_EXACT_SIDE = 32;
const MAX_LEGEND = 20;

/** @param {LessonState} state @param {Run} run */
function mapCard(state, run) {
  const map = run.hasStarted ? run.peek('codeMap', [MAPPED_DIGITS]) : undefined;
  const at = state.display[run.name] ?? map?.codes[0];
  /** @type {Mark[]} */
  const marks = classesOf(run).map(({ label, mark, key }) => ({
    kind: 'glyphs',
    name: key,
    text: mark,
    color: seriesColor(label),
    points: map?.codes.filter((_, index) => map.labels[index] === label) ?? [],
  }));
  const { classes, item } = state.data;
  if (classes === 0) marks.push({ kind: 'dots', size: 2, color: seriesColor(0), points: map?.codes ?? [] });
  const chart = plot({
    x: { label: 'Code 1' },
    y: { label: 'Code 2' },
    shape: 'tall',
    marks: [...marks, { kind: 'rings', color: '--ink', points: map && at ? [at] : [] }],
    onPoint: (point) => state.show({ [run.name]: point }),
  });
  const decoded = map && at ? run.peek('decode', [at], 'decoded') : undefined;
  const aside = html`<div class="beside small">${oneTile(`The decoded ${item}`, decoded)}<div>${keyFigures([['Error', scoreText(run.score)]])}${classes > MAX_LEGEND ? '' : legend(marks)}</div></div>`;
  return card(run.name, [chart, aside], {
    caption: `Point at the map, or touch it, to decode that place.${classes > 0 ? ' The labels only colour it: training never saw them.' : ''}`,
  });
}

/** @type {Lesson} */
export default {
  question: (data) => `How much of ${anItem(data)} fits through a few numbers?`,
  text: ({ side, item }) => [
    `Squeeze ${whole(side ** 2)} pixels through a few hidden units and the autoencoder must keep what matters most. If it is linear, the best it can do is PCA, which we ${side > MAX_EXACT_SIDE ? 'approach by descent, at this size' : 'can compute exactly'}.`,
    `Add non-linear layers on both sides, and the code can follow the curved surface that ${item}s lie on. With two codes, that surface is a map.`,
  ],
  formula: ['r = W^⊤ ( W x + b ) + c', 'J = mean 1//2 ‖ x − r ‖^2'],
  controls: {
    codes: {
      kind: 'slider',
      label: 'Numbers in the code',
      options: numbers([5, 10, 20, 30, 60]),
      initial: 30,
    },
  },
  runs: ({ codes: units }) => [
    { name: 'PCA', recipe: varyTop(preset('pca'), { units }) },
    { name: 'Linear', recipe: varyTop(preset('linear-autoencoder'), { units }) },
    { name: 'Deep', recipe: varyTop(preset('deep-autoencoder'), { units }) },
    { name: 'Deep, two codes', recipe: varyTop(preset('deep-autoencoder'), { units: 2 }) },
    { name: 'PCA, two codes', recipe: varyTop(preset('pca'), { units: 2 }) },
  ],

  figure({ runs, made, data }) {
    const [across, trio] = [bySize(7, 12), runs.slice(0, 3)];
    const rows = trio.map((run) => run.peek('restorations', [run.recipe?.layers?.length ?? 1, across]));
    const restored = trio.map(
      (run, index) => /** @type {const} */ ([run.name, run.hasStarted ? rows[index]?.restored : undefined]),
    );
    return card(
      `${data.fingerprint ? 'Images' : 'Digits'} rebuilt from ${made.codes} numbers`,
      [
        strips([['Input', rows[0]?.clean], ...restored], across),
        keyFigures(trio.map((run) => [run.name, scoreText(run.score)])),
      ],
      {
        caption: `Squared error per image, on ${allTests(data)}. The deep one has layers of 256 and 96 units on each side.`,
      },
    );
  },
  details: (state) => columns(mapCard(state, state.runs[4]), mapCard(state, state.runs[3])),

  conclude({ runs, made }) {
    const [pca, linear, deep, deepMap, pcaMap] = runs.map((run) => run.score);
    if (!pca || !linear || !deep) return undefined;
    const tie = compare(linear, pca, {
      lower: 'beat it',
      higher: 'fell short of it',
      same: 'showed no clear difference from it',
    });
    const gap = percent(Math.abs(1 - deep.error / pca.error), 0);
    const gain = compare(deep, pca, {
      lower: `was ${gap} better`,
      higher: `was ${gap} worse`,
      same: 'showed no clear difference',
    });
    return `With ${made.codes} codes PCA had an error of ${scoreText(pca)}. The linear autoencoder ${tie} (${scoreText(linear)}), and the deep one ${gain} (${scoreText(deep)}). With two codes, PCA had ${scoreText(pcaMap)} and the deep one ${scoreText(deepMap)}.`;
  },
};
