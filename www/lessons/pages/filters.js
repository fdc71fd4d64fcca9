import { html } from 'lit/html.js';
import { lossCard } from '../../widgets/curves.js';
import { liveFilters, scalingChoice, WEIGHT_KEY } from '../../widgets/filters.js';
import { hourglass } from '../../widgets/hourglass.js';
import { quietButton } from '../../widgets/inputs.js';
import {
  card,
  columns,
  fitted,
  mainFigure,
  pane,
  panels,
  seriesColor,
  swatch,
  table,
} from '../../widgets/layout.js';
import { legend, plot } from '../../widgets/plot.js';
import { shownExamples } from '../../widgets/restorations.js';
import { datedScore } from '../../widgets/scores.js';
import { strips } from '../../widgets/tiles.js';
import design, { SWEEP, TEST_LEVEL } from '../experiments/filters.js';
import { allTests } from '../wording.js';

/** @import { Lesson, LessonState } from '../state.js' */

const SHOWN = 5;

/** @param {LessonState} state */
const testDamage = ({ made }) => ({ kind: made.noise, level: TEST_LEVEL });

/** @param {LessonState} state */
function repairs(state) {
  const rows = state.runs.map((run) => run.peek('restorations', [1, SHOWN, testDamage(state)]));
  return strips(
    [
      ['Clean', rows[0]?.clean],
      ['Damaged', rows[0]?.corrupted],
      ...state.runs.map(
        (run, arm) =>
          /** @type {const} */ ([run.name.replace(' corruption', ' repairs'), rows[arm]?.restored]),
      ),
    ],
    SHOWN,
  );
}

/** @param {LessonState} state @returns {import('../../widgets/plot.js').Chart} */
function probeChart({ runs, made }) {
  /** @param {'probe' | 'pixel_probe'} part */
  const points = (part) =>
    runs.flatMap(({ progress }, arm) =>
      progress?.result?.[part] ? [[made.levels[arm], 100 * progress.result[part].error]] : [],
    );
  return {
    x: { label: 'Corruption in training (%)', from: 0 },
    y: { label: 'Probe error (%)' },
    shape: 'fill',
    marks: [
      { kind: 'line', size: 4, name: 'On the code', color: seriesColor(0), points: points('probe') },
      {
        kind: 'line',
        isDashed: true,
        name: 'On the pixels',
        color: '--muted',
        points: points('pixel_probe'),
      },
    ],
  };
}

/** @param {LessonState} state */
function figure(state) {
  const { runs, display, data } = state;
  const isSweep = runs.length > 2;
  const grids = runs.map((run, arm) => {
    const { content } = liveFilters(run, {
      across: isSweep ? 4 : 6,
      down: isSweep ? 4 : 7,
      count: 42,
      scaling: display.scaling,
    });
    return {
      title: isSweep ? run.name.replace(' corruption', '') : run.name,
      color: seriesColor(arm),
      content,
    };
  });
  const chart = probeChart(state);
  const probes = table(
    ['Probe on', 'Error'],
    [
      ['the pixels', datedScore(runs[0], 'pixel_probe')],
      ...runs.map((run) => [`the ${run.name.replace(' corruption', '')} code`, datedScore(run, 'probe')]),
    ],
  );
  return mainFigure(
    'What each unit looks for',
    isSweep
      ? [
          pane(
            1.3,
            '',
            fitted(runs.length > 4 ? 1.25 : 0.8, panels(grids, { across: runs.length > 4 ? 3 : 2 })),
          ),
          pane(1, 'Which code is best?', plot(chart), legend(chart.marks)),
        ]
      : [
          ...grids.map(({ title, color, content }) =>
            pane(1, html`${swatch(color)}${title}`, fitted(6 / 7, content)),
          ),
          pane(1.1, `Repairs of ${shownExamples(runs[0])}`, repairs(state), data.classes > 1 ? probes : ''),
        ],
    {
      tools: scalingChoice(display.scaling, (scaling) => state.show({ scaling })),
      caption: html`Each tile is one unit’s weights, laid out like the pixels. ${WEIGHT_KEY}`,
    },
  );
}

/** @param {LessonState} state */
function details(state) {
  const { runs, data } = state;
  const rows = runs.map((run, arm) => [
    html`${swatch(seriesColor(arm))}${run.name}`,
    datedScore(run, 'probe'),
    datedScore(run),
    datedScore(run, 'corrupted'),
  ]);
  return [
    runs.length > 2
      ? card(`Repairs of ${shownExamples(runs[0])}`, html`<div class="narrow">${repairs(state)}</div>`)
      : '',
    columns(
      card(
        'The measured difference',
        table(
          ['Trained with', 'Probe error', `Error, clean ${data.item}s`, `Error, damaged ${data.item}s`],
          rows,
        ),
        {
          caption: `On ${allTests(data)}, with the same damage for every run. The last two are squared errors.`,
        },
      ),
      lossCard(runs, 'More noise is a harder task, so these losses do not say which run is better.'),
    ),
  ];
}

/** @type {Lesson} */
export default {
  ...design,
  text: ({ item }) => [
    `Given clean ${item}s, a wide autoencoder can get by with passing pixels through. So blank some at random, and still ask for the clean ${item}. Now it must learn which pixels belong together.`,
    'The weights are tied: the decoder uses the encoder’s, in reverse, so a unit paints what it looks for. A linear probe, a one-layer classifier on the code, tells us how useful the features are.',
  ],
  guess: 'One trains on clean input and one on damaged. Which will have the more useful code?',
  machine: (state) =>
    hourglass(state.runs[state.runs.length - 1], {
      feed: { corruption: testDamage(state) },
      focus: 'noise',
      remark: 'Noise goes in. The target stays clean.',
    }),
  formula: ['h = f ( W x~ + b )', 'r = f ( W^⊤ h + c )'],
  symbols: {
    'x~': ['noise', 'the damaged input'],
    W: ['encoder', 'the filters'],
    h: ['code', 'the code'],
    'W^⊤': ['decoder', 'the same, reversed'],
    r: ['output', 'the repair'],
    f: ['input', 'the sigmoid, an S-shaped curve'],
    b: ['encoder', 'a bias'],
    c: ['decoder', 'another'],
  },
  why: 'A damaged pixel is best mended from others, so the units are pushed to learn which pixels go together.',
  today:
    'Hiding part of the input and predicting it is how most large models now learn without labels. BERT blanks words, and masked autoencoders blank patches of pictures.',
  sources: [
    'Vincent, Larochelle, Bengio and Manzagol, Extracting and Composing Robust Features with Denoising Autoencoders (2008).',
    'Shin, A Study on Stacked Autoencoders and Its Fine-Tuning (2015), Figure 5.2. The slow settings are those that it took from the Theano Deep Learning Tutorials.',
  ],
  knobs: (state) => quietButton('Sweep 0 to 50%', () => state.set({ levels: SWEEP })),
  display: { scaling: 'min-max' },
  figure,
  details,
};
