// The Lab's files: opening a model, and the runs that this browser has stored.
import { html, nothing } from 'lit/html.js';
import { fingerprintIn } from '../engine/fingerprint.js';
import { compute } from '../engine/pool.js';
import { deleteSavedRuns, refreshSavedRuns, savedFile, savedRuns } from '../engine/saved-runs.js';
import { showDialog } from '../widgets/dialog.js';
import { fixed, percent, scoreText } from '../widgets/format.js';
import { quietButton } from '../widgets/inputs.js';
import { card, note, table } from '../widgets/layout.js';
import { saveFile } from '../widgets/save.js';

/** @import { LessonState } from '../app/lesson.js' */
/** @import { SavedRun } from '../engine/saved-runs.js' */

/** A checkpoint of the largest model, under Adam and early stopping, has about 800 MB. */
const MAX_FILE_BYTES = 1e9;
const WHEN = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

refreshSavedRuns();
// Another tab may have stored or deleted some.
addEventListener('focus', refreshSavedRuns);

/** @param {string} what @returns {(error: Error) => void} */
const explain = (what) => (error) =>
  showDialog(`Could not ${what}`, html`<p class="notice" role="alert">${error.message}</p>`);

/**
 * The file is checked first, so that a bad one leaves the current model in place.
 * @param {LessonState} state
 * @param {Blob} file
 * @param {string} [recipe] as its view wrote it, which reads better than with every default filled in
 */
async function openFile(state, file, recipe) {
  if (file.size > MAX_FILE_BYTES) throw new Error('it is over the limit of 1 GB');
  const filled = await compute('modelRecipe', new Uint8Array(await file.arrayBuffer()));
  await compute('outline', filled);
  state.open({ recipe: recipe ?? filled, sweep: '', values: '' }, file);
  scrollTo(0, 0);
}

/** @param {LessonState} state */
export function openModelButton(state) {
  /** @param {Event} event */
  function take(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const [file] = input.files ?? [];
    if (file) openFile(state, file).catch(explain(`open ${file.name}`));
    // Otherwise choosing the same file again would do nothing.
    input.value = '';
  }
  const choose = () => /** @type {HTMLElement} */ (document.getElementById('model-file')).click();
  return html`${quietButton('Open model', choose)}<input id="model-file" data-testid="open-model" type="file" hidden @change=${take} />`;
}

/** @param {SavedRun[]} runs @param {string} what */
function confirmDeletion(runs, what) {
  function erase() {
    document.querySelector('dialog')?.close();
    deleteSavedRuns(runs.map(({ id }) => id)).catch(explain(`delete ${what}`));
  }
  showDialog(`Delete ${what}?`, [
    note('This cannot be undone.'),
    html`<button class="primary" @click=${erase}>Delete</button>`,
  ]);
}

/** @param {SavedRun} run */
function title({ view, name, recipe }) {
  /** @type {import('../engine/wasm/simd/sdae.js').Recipe} */
  const { layers = [], seed = 1 } = JSON.parse(recipe);
  const widths = layers.map(({ units }) => units).join('–') || 'no hidden layer';
  return `${view}: ${name === 'This run' ? widths : name}, seed ${seed}${fingerprintIn(recipe) ? ', own data' : ''}`;
}

/** @param {LessonState} state */
export function savedRunsCard(state) {
  const { list } = savedRuns;
  /** @param {SavedRun} run */
  function row(run) {
    const { state: reached, fraction, result } = run.progress;
    /** @param {string} verb @param {(file: Blob) => unknown} use */
    const withFile = (verb, use) =>
      quietButton(verb, () =>
        savedFile(run.id)
          .then(use)
          .catch(explain(`${verb.toLowerCase()} this run`)),
      );
    return [
      title(run),
      { done: 'done', failed: 'diverged' }[/** @type {string} */ (reached)] ?? percent(fraction, 0),
      scoreText(result?.test),
      WHEN.format(run.savedAt),
      fixed(run.bytes / 1e6, 1),
      [
        withFile('Open', (file) => openFile(state, file, run.recipe)),
        withFile('Export', (file) => saveFile(title(run), 'safetensors', file)),
        quietButton('Delete', () => confirmDeletion([run], 'this saved run')),
      ],
    ];
  }
  return card(
    'Saved runs',
    list.length > 0
      ? table(['Run', 'Trained', 'Test', 'Saved', 'MB', 'File'], list.map(row))
      : note('None yet. A run is saved while it trains.'),
    {
      isPicture: false,
      tools:
        list.length > 1 ? quietButton('Delete all', () => confirmDeletion(list, 'every saved run')) : nothing,
      caption:
        'In this browser only: every run of the Lab, and the latest of each lesson. An exported run is a model file that can also go on training, here or on the command line.',
    },
  );
}
