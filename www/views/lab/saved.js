// The Lab's files: opening a model, and the runs that this browser has stored.
import { html, nothing } from 'lit/html.js';
import { fingerprintIn } from '../../../js/engine/fingerprint.js';
import { PRESET_NAMES, preset } from '../../lessons/presets.js';
import { saveRuns, visited } from '../../lessons/state.js';
import { prefer } from '../../runs/keeper.js';
import { compute } from '../../runs/pool.js';
import { deleteSavedRuns, isFinal, refreshSavedRuns, savedFile, savedRuns } from '../../runs/saved-runs.js';
import { confirmFirst, showDialog } from '../../widgets/dialog.js';
import { fixed, percent, scoreText, whole } from '../../widgets/format.js';
import { quietButton } from '../../widgets/inputs.js';
import { card, note } from '../../widgets/layout.js';
import { saveFile } from '../../widgets/save.js';
import { measuredAt } from '../../widgets/scores.js';

/** @import { LessonState } from '../../lessons/state.js' */
/** @import { SavedRun } from '../../runs/saved-runs.js' */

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
const confirmDeletion = (runs, what) =>
  confirmFirst(`Delete ${what}?`, 'This cannot be undone.', 'Delete', () =>
    deleteSavedRuns(runs.map(({ id }) => id)).then(saveRuns, explain(`delete ${what}`)),
  );

/** @param {SavedRun} run */
function title({ view, name, recipe }) {
  /** @type {import('../../../js/engine/wasm/simd/sdae.js').Recipe} */
  const { layers = [], seed = 1 } = JSON.parse(recipe);
  const shape = layers.length > 0 ? `${layers.map(({ units }) => units).join('–')} units` : 'no hidden layer';
  const own = PRESET_NAMES.find((name) => JSON.stringify(preset(name)) === recipe) ?? shape;
  return `${view}: ${name === 'This run' ? own : name}, seed ${seed}${fingerprintIn(recipe) ? ', own data' : ''}`;
}

/** A run with validation images shows that error, so that a sweep is not judged on the test set. @param {SavedRun} run */
function facts({ progress, savedAt, bytes }) {
  const { state, fraction, result, updates } = progress;
  const part = result?.validation ? 'validation' : 'test';
  return [
    isFinal(progress) ? (state === 'done' ? 'done' : 'diverged') : `${percent(fraction, 0)} trained`,
    `update ${whole(updates)}`,
    ...(result
      ? [
          `${part} error ${scoreText(result[part])} ${state === 'done' ? '' : measuredAt({ progress })}`.trim(),
        ]
      : []),
    WHEN.format(savedAt),
    `${fixed(bytes / 1e6, 1)} MB`,
  ].join(' · ');
}

/** @param {LessonState} state @param {SavedRun} run one of the Lab's own */
function reopen(state, run) {
  state.open({ recipe: run.recipe, sweep: '', values: '' });
  // After the run on show has been left, which may have the same key.
  prefer(run);
  scrollTo(0, 0);
}

/** Goes to the lesson, with this run and those that stood beside it. @param {SavedRun} run */
function returnTo(run) {
  visited.get(run.route)?.experiment.leave();
  visited.delete(run.route);
  for (const other of [...savedRuns.list.filter(({ address }) => address === run.address), run])
    prefer(other);
  location.hash = run.address;
}

/** @param {LessonState} state */
export function savedRunsCard(state) {
  const { list } = savedRuns;
  /** @param {SavedRun} run */
  function row(run) {
    /** @param {string} verb @param {(file: Blob) => unknown} use */
    const withFile = (verb, use) =>
      quietButton(verb, () =>
        savedFile(run.id)
          .then(use)
          .catch(explain(`${verb.toLowerCase()} this run`)),
      );
    return html`<li>
      <p><b>${title(run)}</b><span class="note">${facts(run)}</span></p>
      <div class="row">
        ${run.route === state.id ? nothing : quietButton('Go to lesson', () => returnTo(run))}
        ${run.route === state.id ? quietButton('Open', () => reopen(state, run)) : withFile('Open', (file) => openFile(state, file, run.recipe))}
        ${withFile('Export', (file) => saveFile(title(run), 'safetensors', file))}
        ${quietButton('Delete', () => confirmDeletion([run], 'this saved run'))}
      </div>
    </li>`;
  }
  return card(
    'Saved runs',
    list.length > 0
      ? html`<ul class="saved">${list.map(row)}</ul>`
      : note('None yet. A run is saved while it trains.'),
    {
      isPicture: false,
      tools:
        list.length > 1 ? quietButton('Delete all', () => confirmDeletion(list, 'every saved run')) : nothing,
      caption:
        'In this browser only. An exported run is a model file that can also go on training, here or on the command line.',
    },
  );
}
