import { html } from 'lit/html.js';
import { changed } from '../runs/changes.js';
import { download } from '../runs/downloads.js';
import { lossCard } from '../widgets/curves.js';
import { liveFilters, scalingChoice, WEIGHT_KEY } from '../widgets/filters.js';
import { fixed, trivialText } from '../widgets/format.js';
import { choice } from '../widgets/inputs.js';
import { bySize, card, columns, note, panels, seriesColor, swatch, table } from '../widgets/layout.js';
import { restorationStrips, shownExamples } from '../widgets/restorations.js';
import { datedScore } from '../widgets/scores.js';
import { filterGrid } from '../widgets/tiles.js';
import design, { SWEEP, TEST_LEVEL } from './experiments/filters.js';
import { allTests, upTo } from './wording.js';

/** @import { Lesson, LessonState } from './state.js' */
/** @import { Tiles } from '../../js/engine/wasm/simd/sdae.js' */

/** @type {Record<string, string>} */
const FINISHED = import.meta.glob('../results/filters-*.bin', {
  query: '?url',
  import: 'default',
  eager: true,
});
/** @type {Map<string, Tiles | undefined>} */
const finished = new Map();

/** The filters of a finished run, as scripts/ship-models.js saved them. @param {number} level @param {string} scaling */
function precomputed(level, scaling) {
  const name = `filters-${level}-${scaling}.bin`;
  if (!finished.has(name)) {
    finished.set(name, undefined);
    const arrive = (/** @type {Uint8Array} */ pixels) =>
      finished.set(name, { count: pixels.length / 784, side: 28, pixels });
    // Without it the grid stays blank until Train, which is no loss worth a message.
    download({ name, url: FINISHED[`../results/${name}`] })
      .then(arrive, () => {})
      .then(changed);
  }
  return finished.get(name);
}

/** @param {LessonState} state */
function figure(state) {
  const { runs, experiment, made, display } = state;
  const isPreview = !experiment.hasStarted && !experiment.isBusy && Object.keys(state.query).length === 0;
  const across = bySize(5, runs.length > 2 ? 7 : 10);
  const items = runs.map((run, index) => ({
    title: run.name,
    color: seriesColor(index),
    ...(isPreview
      ? {
          content: filterGrid(run.name, {
            tiles: precomputed(made.levels[index], display.scaling),
            across,
            down: across,
          }),
          caption: 'Precomputed',
        }
      : liveFilters(run, { across, scaling: display.scaling })),
  }));
  const footer = html`<div class="row spread">${note(WEIGHT_KEY)}${scalingChoice(display.scaling, (scaling) => state.show({ scaling }))}</div>`;
  return card(isPreview ? 'A finished run. Train it live' : 'What each unit looks for', [
    panels(items),
    footer,
  ]);
}

/** @param {LessonState} state */
function details(state) {
  const { runs, made, display, data } = state;
  const across = bySize(6, runs.length > 2 ? 6 : 10);
  const scores = runs.map((run, index) => [
    html`${swatch(seriesColor(index))}${run.name}`,
    fixed(run.hasStarted ? run.peek('smoothness', []) : undefined),
    datedScore(run),
    datedScore(run, 'corrupted'),
  ]);
  const digits = runs.map((run, index) => {
    const corruption = {
      kind: made.noise,
      level: display.damage === 'same' ? TEST_LEVEL : made.levels[index] / 100,
    };
    const rows = run.peek('restorations', [1, across, corruption], 'digits');
    return {
      title: run.name,
      color: seriesColor(index),
      content: restorationStrips(rows, across, run.hasStarted),
    };
  });
  /** @type {[string, string][]} */
  const damages = [
    ['own', 'Each with its training noise'],
    ['same', 'All with the same noise'],
  ];
  return [
    columns(
      card(
        'The measured difference',
        table(
          [
            'Trained with',
            'Filter smoothness',
            `Error, clean ${data.item}s`,
            `Error, corrupted ${data.item}s`,
          ],
          scores,
        ),
        {
          caption: `Smoothness is the correlation between neighbouring weights: 0 for noise, near 1 for broad strokes. Errors are squared error per image on ${allTests(data)}, clean or corrupted at level ${TEST_LEVEL} in the same way for every run.${runs[0].score ? ` ${trivialText(runs[0].score)}.` : ''}`,
        },
      ),
      lossCard(runs, 'More noise is a harder task, so these losses do not say which run is better.'),
    ),
    card(`Clean, corrupted and restored ${shownExamples(runs[0])}`, [
      panels(digits, { isWide: true }),
      html`<div class="row">${choice('Damage', damages, display.damage, (damage) => state.show({ damage }), true)}</div>`,
    ]),
  ];
}

/** @param {LessonState} state */
function paceInWords({ settings, nextData }) {
  if (settings.pace === 'filters')
    return `Faster than the tutorial that the thesis ran: a higher rate, smaller starting weights and ${upTo(10_000, nextData)}.`;
  return settings.size < 1 || nextData.fingerprint
    ? `The rate, batches and starting weights that the thesis ran, on ${upTo(50_000, nextData)}.`
    : 'As the thesis ran it: rate 0.1 and 15 passes over 50,000 digits, which takes about four times as long.';
}

/** @type {Lesson} */
export default {
  ...design,
  question: 'Can damaging the input teach better features?',
  text: ({ item, fingerprint }) => [
    `An autoencoder learns to rebuild its input. Given clean ${item}s it can get by with copying pixels. Blank some pixels at random, still ask for the clean ${item}, and it has to learn which pixels belong together.`,
    `These runs start from the same weights and see the same batches. Only the noise differs. This is the thesis’s Figure 5.2${fingerprint ? ', on your images' : ''}.`,
  ],
  formula: ['h = f ( W x~ + b )', 'r = g ( W^⊤ h + c )', 'J = mean L ( x , r )'],
  knobs: (state) => [
    note(paceInWords(state)),
    html`<button @click=${() => state.set({ levels: SWEEP })}>Sweep 0, 10, 20, 30 and 50%</button>`,
  ],
  display: { scaling: 'min-max', damage: 'own' },
  isFigureFirst: true,
  figure,
  details,
};
