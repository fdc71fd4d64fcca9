import { html } from 'lit/html.js';
import { classesOf } from '../widgets/classes.js';
import { trivialText, whole } from '../widgets/format.js';
import { bySize, card, columns, keyFigures, seriesColor } from '../widgets/layout.js';
import { legend, plot } from '../widgets/plot.js';
import { shownExamples } from '../widgets/restorations.js';
import { datedScore } from '../widgets/scores.js';
import { oneTile, strips } from '../widgets/tiles.js';
import design, { codesOf } from './experiments/bottleneck.js';
import { allTests, anItem } from './wording.js';

/** @import { Lesson, LessonState } from './state.js' */
/** @import { Run } from '../runs/run.js' */
/** @import { Mark } from '../widgets/marks.js' */

const MAPPED_DIGITS = 700;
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
  const aside = html`<div class="beside small">${oneTile(`The decoded ${item}`, decoded)}<div>${keyFigures([['Error', datedScore(run)]])}${classes > MAX_LEGEND ? '' : legend(marks)}</div></div>`;
  return card(run.name, [chart, aside], {
    caption: `The codes of ${shownExamples(run)}. Point at the map, or touch it, to decode that place.${classes > 0 ? ' The labels only colour it: training never saw them.' : ''}`,
  });
}

/** @type {Lesson} */
export default {
  ...design,
  question: (data) => `How much of ${anItem(data)} fits through a few numbers?`,
  text: ({ side, item }) => [
    `Squeeze ${whole(side ** 2)} pixels through a few hidden units and the autoencoder must keep what matters most. If it is linear, the best it can do is PCA, which we can compute exactly.`,
    `Add non-linear layers on both sides, and the code can follow the curved surface that ${item}s lie on. With two codes, that surface is a map.`,
  ],
  formula: ['r = W^⊤ ( W x + b ) + c', 'error = mean ‖ x − r ‖^2'],

  figure({ runs, made, data }) {
    const [across, trio] = [bySize(7, 12), runs.slice(0, 3)];
    const rows = trio.map((run) => run.peek('restorations', [run.recipe?.layers?.length ?? 1, across]));
    const restored = trio.map(
      (run, index) => /** @type {const} */ ([run.name, run.hasStarted ? rows[index]?.restored : undefined]),
    );
    return card(
      `${shownExamples(trio[0]).replace('t', 'T')} rebuilt from ${codesOf(made.codes, data)} numbers`,
      [
        strips([['Input', rows[0]?.clean], ...restored], across),
        keyFigures(trio.map((run) => [run.name, datedScore(run)])),
      ],
      {
        caption: `Squared error per image, on ${allTests(data)}. ${trio[0].score ? `${trivialText(trio[0].score)}. ` : ''}The deep one has layers of 256 and 96 units on each side.`,
      },
    );
  },
  details: (state) => columns(mapCard(state, state.runs[4]), mapCard(state, state.runs[3])),
};
