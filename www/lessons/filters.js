import { html } from 'lit/html.js';
import { changed } from '../engine/changes.js';
import { download } from '../engine/downloads.js';
import { lossCard } from '../widgets/curves.js';
import { liveFilters, scalingChoice, WEIGHT_KEY } from '../widgets/filters.js';
import { compare, fixed, scoreText, smoothnessChange } from '../widgets/format.js';
import { choice, numbers } from '../widgets/inputs.js';
import { bySize, card, columns, note, panels, seriesColor, swatch, table } from '../widgets/layout.js';
import { restorationStrips } from '../widgets/restorations.js';
import { filterGrid } from '../widgets/tiles.js';
import { preset } from './presets.js';
import { vary, varyTop } from './vary.js';
import { allTests, upTo } from './wording.js';

/** @import { Lesson, LessonState } from '../app/lesson.js' */
/** @import { Tiles } from '../engine/wasm/simd/sdae.js' */

const SWEEP = [0, 10, 20, 30, 50];
/** Every run is tested on the same digits, damaged at this level. */
const TEST_LEVEL = 0.2;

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
    scoreText(run.score),
    scoreText(run.progress?.result?.corrupted),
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
          caption: `Smoothness is the correlation between neighbouring weights: 0 for noise, near 1 for broad strokes. Errors are squared error per image on ${allTests(data)}, clean or corrupted at level ${TEST_LEVEL} in the same way for every run.`,
        },
      ),
      lossCard(runs, 'More noise is a harder task, so these losses do not say which run is better.'),
    ),
    card('Clean, corrupted, restored', [
      panels(digits, { isWide: true }),
      html`<div class="row">${choice('Damage', damages, display.damage, (damage) => state.show({ damage }), true)}</div>`,
    ]),
  ];
}

/** @param {LessonState} state */
function conclude({ runs, data }) {
  const [low, high] = [runs[0], runs[runs.length - 1]];
  const [before, after] = [low, high].map((run) => run.exactly('smoothness', []));
  const [plain, noisy] = [low, high].map((run) => run.progress?.result?.corrupted);
  if (before === undefined || after === undefined || !plain || !noisy) return undefined;
  if (low === high)
    return `The filters have a smoothness of ${fixed(after)}. Add a second level to compare it with.`;
  const restoring = compare(noisy, plain, {
    lower: 'better',
    higher: 'worse',
    same: 'with no clear difference',
  });
  return `Going from ${low.name} to ${high.name} gave ${smoothnessChange(before, after)} (${fixed(before)} to ${fixed(after)}), and corrupted ${data.item}s were restored ${restoring} (error ${scoreText(plain)} to ${scoreText(noisy)}). On clean ${data.item}s the error went from ${scoreText(low.score)} to ${scoreText(high.score)}.`;
}

/** @type {Lesson} */
export default {
  question: 'Can damaging the input teach better features?',
  text: ({ item, fingerprint }) => [
    `An autoencoder learns to rebuild its input. Given clean ${item}s it can get by with copying pixels. Blank some pixels at random, still ask for the clean ${item}, and it has to learn which pixels belong together.`,
    `These runs start from the same weights and see the same batches. Only the noise differs. This is the thesis’s Figure 5.2${fingerprint ? ', on your images' : ''}.`,
  ],
  formula: ['h = f ( W x~ + b )', 'r = g ( W^⊤ h + c )', 'J = mean L ( x , r )'],
  controls: {
    levels: {
      kind: 'several',
      label: 'Corruption levels',
      options: numbers([...SWEEP, 70], (level) => `${level}%`),
      initial: [0, 20],
    },
    noise: {
      kind: 'choice',
      label: 'Kind of noise',
      options: [
        ['mask', 'Masking'],
        ['gaussian', 'Gaussian'],
        ['salt-and-pepper', 'Salt and pepper'],
      ],
      initial: 'mask',
    },
    pace: {
      kind: 'choice',
      label: 'Settings',
      options: [
        ['filters', 'Faster'],
        ['filters-tutorial', 'The tutorial’s'],
      ],
      initial: 'filters',
    },
  },
  knobs: (state) => [
    note(
      state.settings.pace === 'filters'
        ? `Faster than the tutorial that the thesis ran: a higher rate, smaller starting weights and ${upTo(10_000, state.nextData)}.`
        : `As the thesis ran it: rate 0.1 and 15 passes over ${upTo(50_000, state.nextData)}${state.nextData.fingerprint ? '' : ', which takes about four times as long'}.`,
    ),
    html`<button @click=${() => state.set({ levels: SWEEP })}>Sweep 0, 10, 20, 30 and 50%</button>`,
  ],
  runs: ({ levels, noise: kind, pace }) =>
    levels.map((/** @type {number} */ level) => ({
      name: kind === 'gaussian' ? `σ = ${level / 100}` : `${level}% corruption`,
      recipe: vary(varyTop(preset(pace), { corruption: { kind, level: level / 100 } }), {
        measure: { corruption: { kind, level: TEST_LEVEL } },
      }),
    })),
  display: { scaling: 'min-max', damage: 'own' },
  isFigureFirst: true,
  figure,
  details,
  conclude,
};
