import { html } from 'lit/html.js';
import { liveFilters, WEIGHT_KEY } from '../../widgets/filters.js';
import { fixed, whole } from '../../widgets/format.js';
import { hourglass } from '../../widgets/hourglass.js';
import {
  bySize,
  card,
  columns,
  fitted,
  mainFigure,
  pane,
  panels,
  seriesColor,
  table,
} from '../../widgets/layout.js';
import { chartCard, legend, plot } from '../../widgets/plot.js';
import { shownExamples } from '../../widgets/restorations.js';
import { datedScore } from '../../widgets/scores.js';
import { pickTiles, tileGrid } from '../../widgets/tiles.js';
import { PROBE_LABELS } from '../experiments/experiment.js';
import design from '../experiments/sparsity.js';
import { anotherButton, specimenOf } from '../specimens.js';
import { allTests, anItem } from '../wording.js';

/** @import { Lesson, LessonState } from '../state.js' */
/** @import { Mark } from '../../widgets/marks.js' */

const [PARTS, FAVOURITES] = [7, 2];

/** @param {LessonState} state */
function partsPane(state) {
  const [run, specimen] = [state.runs[1], specimenOf(state, 1)];
  const parts = specimen && run.peek('parts', [specimen.tiles.pixels, PARTS], 'parts');
  const liked = parts && run.peek('favourites', [1, parts.units, FAVOURITES], 'favourites');
  const rank = (/** @type {number} */ row) =>
    liked &&
    pickTiles(
      liked,
      parts.units.map((_, unit) => unit * FAVOURITES + row),
    );
  /** @param {string} name @param {import('../../../js/engine/wasm/simd/sdae.js').Tiles | undefined} tiles */
  const row = (name, tiles) => [
    name && html`<h3>${name}</h3>`,
    tileGrid(name || 'The next most', { tiles, across: PARTS, down: 1 }),
  ];
  return pane(
    1.5,
    '',
    fitted(1.42, [
      row('Its most active units: what each one draws', parts?.features),
      row('Added up, from left to right', parts?.sums),
      row(`The two ${shownExamples(run)} that excite each unit most`, rank(0)),
      row('', rank(1)),
    ]),
  );
}

/** @param {LessonState} state */
function probePane({ runs }) {
  const results = runs.map(({ progress }) => progress?.result);
  /** @type {Mark[]} */
  const marks = results.map((result, index) => ({
    kind: 'dots',
    size: 6,
    name: runs[index].name,
    color: seriesColor(index),
    points: result?.test && result.probe ? [[result.test.error, 100 * result.probe.error]] : [],
  }));
  const pixels = results[0]?.pixel_probe;
  marks.push({
    kind: 'dots',
    size: 6,
    name: 'Pixels',
    color: '--muted',
    points: pixels ? [[0, 100 * pixels.error]] : [],
  });
  return pane(
    1,
    'Good copy, or good code?',
    plot({
      x: { label: 'Error of the copy', from: 0 },
      y: { label: 'Probe error (%)' },
      marks,
      shape: 'fill',
    }),
    legend(marks),
  );
}

/** @param {LessonState} state */
function histogram({ runs, made }) {
  /** @type {Mark[]} */
  const marks = runs.slice(0, 2).map((run, index) => {
    const counts = run.peek('activity', [1])?.histogram ?? [];
    const size = 1 / counts.length;
    return {
      kind: 'bars',
      name: run.name,
      color: seriesColor(index),
      size,
      points: counts.map((count, bin) => [(bin + 0.5) * size, count]),
    };
  });
  return chartCard(
    'How much each unit fires',
    { x: { label: 'Mean activation', domain: [0, 1] }, y: { label: 'Units', from: 0 }, marks },
    `The penalty’s target is ${made.rho}.`,
  );
}

/** @type {Lesson} */
export default {
  ...design,
  text: ({ side, item }) => [
    `A code of 800 numbers for ${whole(side ** 2)} pixels has room to copy, and a copy teaches nothing. So make activity scarce: a penalty pulls each unit’s average activation towards a small ρ, or we keep only the k strongest units for each ${item}.`,
    `To judge a code, we use a linear probe: a one-layer classifier, trained on the codes of up to ${whole(PROBE_LABELS)} labelled ${item}s.`,
  ],
  guess: 'Will the autoencoder that copies best also have the best code?',
  machine: (state) =>
    hourglass(state.runs[1], {
      specimen: specimenOf(state, 1),
      focus: 'code',
      remark: 'A wide code, with a penalty on its activity.',
    }),
  formula: ['J + β ∑_j KL ( ρ ‖ ρ*_j )'],
  symbols: {
    J: ['loss', 'the loss of the copy'],
    β: ['loss', 'the penalty’s weight'],
    ρ: ['input', 'the target'],
    'ρ*_j': ['code', 'the average of unit j'],
    KL: ['loss', 'their mismatch, zero when they agree'],
  },
  why: 'A unit that may fire only rarely earns its place by standing for something large, such as a stroke or a whole style.',
  today:
    'Sparse autoencoders are a main tool for looking inside language models. Trained on a model’s activations, they split them into features that people can name, and each is studied as here, by the inputs that excite it most.',
  sources: [
    'Olshausen and Field, Emergence of Simple-Cell Receptive Field Properties by Learning a Sparse Code for Natural Images (1996).',
    'Ng, Sparse Autoencoder, lecture notes (2011).',
    'Makhzani and Frey, k-Sparse Autoencoders (2013).',
    'Bricken and others, Towards Monosemanticity (2023).',
  ],

  loading: { isPatient: true },
  figure: (state) =>
    mainFigure(
      `With the penalty, ${anItem(state.data)} is a sum of features`,
      [partsPane(state), state.data.classes > 1 ? probePane(state) : ''],
      {
        tools: anotherButton(state),
        caption:
          'In the chart, lower is better on both axes. “No penalty” and “All kept” are the two networks without their sparsity.',
      },
    ),
  details(state) {
    const rows = state.runs.map((run) => {
      const activity = run.peek('activity', [1]);
      return [
        run.name,
        fixed(activity?.mean, 3),
        fixed(activity?.firing, 0),
        datedScore(run),
        datedScore(run, 'probe'),
      ];
    });
    const grids = state.runs.map((run, index) => ({
      title: run.name,
      color: seriesColor(index),
      ...liveFilters(run, { across: bySize(4, 6), count: 36 }),
    }));
    return [
      card('What each hidden unit looks for', panels(grids, { across: bySize(2, 4) }), {
        caption: WEIGHT_KEY,
      }),
      columns(
        histogram(state),
        card(
          'The numbers',
          table(['Autoencoder', 'Mean activation', 'Units not zero', 'Error', 'Probe error'], rows),
          { caption: `On ${allTests(state.data)}.` },
        ),
      ),
    ];
  },
};
