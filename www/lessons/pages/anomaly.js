import { html } from 'lit/html.js';
import { lossCard } from '../../widgets/curves.js';
import { fixed, percent } from '../../widgets/format.js';
import { hourglass } from '../../widgets/hourglass.js';
import { columns, fitted, mainFigure, pane, seriesColor } from '../../widgets/layout.js';
import { evenly } from '../../widgets/plane.js';
import { chartCard, legend, plot } from '../../widgets/plot.js';
import { tileGrid } from '../../widgets/tiles.js';
import design from '../experiments/anomaly.js';

/** @import { Lesson, LessonState } from '../state.js' */
/** @import { Run } from '../../runs/run.js' */
/** @import { Mark } from '../../widgets/marks.js' */

const [BINS, SHOWN] = [40, 5];
const KINDS = ['Familiar', 'Never seen'];

/** Test images by error, least first. @param {Run} run */
function rankingOf(run) {
  const found = run.peek('anomalies', []);
  if (!found) return undefined;
  const order =
    rankings.get(found) ?? [...found.errors.keys()].sort((a, b) => found.errors[a] - found.errors[b]);
  rankings.set(found, order);
  return {
    ...found,
    order,
    at: (/** @type {number} */ share) => found.errors[order[Math.floor(share * (order.length - 1))]],
  };
}
/** @type {WeakMap<object, number[]>} */
const rankings = new WeakMap();

/** @param {LessonState} state */
function figure(state) {
  const [[run], { item }] = [state.runs, state.data];
  const ranking = rankingOf(run);
  const { errors = new Float32Array(), isOdd = new Uint8Array(), order = [] } = ranking ?? {};
  const groups = KINDS.map((_, odd) => errors.filter((_, index) => isOdd[index] === odd));
  // At first, one familiar image in ten is flagged.
  const usual = groups[0].toSorted()[Math.floor(0.9 * groups[0].length)] ?? 0;
  const [most, threshold] = [ranking?.at(0.998) ?? 1, state.marks.threshold ?? usual];
  /** @type {Mark[]} */
  const marks = groups.map((group, odd) => {
    const shares = Array(BINS).fill(0);
    for (const error of group)
      shares[Math.min(BINS - 1, Math.floor((BINS * error) / most))] += 100 / group.length;
    const points = ranking ? shares.map((share, bin) => [((bin + 0.5) * most) / BINS, share]) : [];
    return {
      kind: 'bars',
      name: KINDS[odd],
      color: seriesColor(odd),
      opacity: 0.65,
      size: most / BINS,
      points,
    };
  });
  const tallest = Math.max(0, ...marks.flatMap(({ points }) => points.map(([, share]) => share)));
  marks.push({
    kind: 'line',
    name: 'Threshold: drag it',
    color: '--ink',
    isDashed: true,
    points: ranking
      ? [
          [threshold, 0],
          [threshold, tallest],
        ]
      : [],
  });
  const chart = plot({
    x: { label: `Error of a test ${item}`, domain: [0, most] },
    y: { label: 'Share of its kind (%)', from: 0 },
    marks,
    shape: 'fill',
    onPoint: ([threshold], isPressed) => isPressed && state.mark({ threshold }),
  });

  const sides = [
    order.filter((index) => errors[index] <= threshold),
    order.filter((index) => errors[index] > threshold),
  ].map((side, isFlagged) => {
    const picked =
      side.length > SHOWN ? evenly(0, side.length - 1, SHOWN).map((at) => side[Math.round(at)]) : side;
    const tiles = picked.length > 0 ? run.peek('examples', [picked], `side ${isFlagged}`) : undefined;
    return [
      html`<h3>${isFlagged ? 'Flagged as odd' : 'Passed'}, and rebuilt</h3>`,
      fitted(
        SHOWN / 2,
        [tiles, tiles && run.peek('rebuild', [tiles.pixels], `rebuilt ${isFlagged}`)].map((row) =>
          tileGrid('A row of images', { tiles: row, across: SHOWN, down: 1 }),
        ),
      ),
    ];
  });
  const [alarms, caught] = groups.map((group) =>
    percent(ranking && group.filter((error) => error > threshold).length / group.length, 0),
  );
  return mainFigure(
    'What is rebuilt badly is suspect',
    [pane(1.9, '', chart, legend(marks)), pane(1, '', sides)],
    {
      caption: html`At this threshold it catches <b data-testid="caught">${caught}</b> of the class that it never saw, and falsely flags <b>${alarms}</b> of the others.`,
    },
  );
}

/** @param {Run} run */
function rocCard(run) {
  const { roc = [], auc } = run.peek('anomalies', []) ?? {};
  /** @type {Mark[]} */
  const marks = [
    { kind: 'line', name: run.name, color: seriesColor(0), points: roc },
    {
      kind: 'line',
      name: 'A coin',
      color: '--muted',
      isDashed: true,
      points: [
        [0, 0],
        [1, 1],
      ],
    },
  ];
  return chartCard(
    'Every threshold at once',
    {
      x: { label: 'Share falsely flagged', domain: [0, 1] },
      y: { label: 'Share caught', domain: [0, 1] },
      marks,
    },
    html`This is the ROC curve. The area under it is <span data-testid="auc">${fixed(auc)}</span>.`,
  );
}

/** @type {Lesson} */
export default {
  ...design,
  text: ({ item }) => [
    `An autoencoder with a narrow code should rebuild best the kind of thing that it was trained on. So train it with one class left out, and then measure its error on every test ${item}.`,
    'A large error should mean “I have never seen anything like this”. That needs no example of what we are looking for. But it is a hope, not a theorem. Try each class in turn.',
  ],
  guess: ({ item }) =>
    `Which ${item === 'digit' ? item : 'class'} will be hardest to notice, when it has never been seen?`,
  machine: ({ runs }) => hourglass(runs[0], { focus: 'loss', remark: 'The error itself is the answer.' }),
  formula: ['odd  if  ‖ x − g ( f ( x ) ) ‖^2 > t'],
  symbols: {
    x: ['input', 'the input'],
    f: ['encoder', 'the encoder'],
    g: ['decoder', 'the decoder'],
    t: ['loss', 'a threshold on the summed squares of the differences'],
  },
  why: 'The error measures how hard a picture is to rebuild, which is not the same as how new it is. A simple shape is easy, seen or not.',
  today:
    'Factories use this to spot flawed parts, and physicists to sift collisions. Its failure is known too: even large generative models often find simple, unfamiliar images more likely than their own training data.',
  sources: [
    'Sakurada and Yairi, Anomaly Detection Using Autoencoders with Nonlinear Dimensionality Reduction (2014).',
    'Nalisnick and others, Do Deep Generative Models Know What They Don’t Know? (2019).',
  ],
  figure,
  details: ({ runs }) => columns(rocCard(runs[0]), lossCard(runs)),
};
