// Opens a model file or a checkpoint in the Lab.
import { html } from 'lit/html.js';
import { compute } from '../../runs/pool.js';
import { showDialog } from '../../widgets/dialog.js';
import { quietButton } from '../../widgets/inputs.js';
import { NO_SWEEP } from './sweep.js';

/** @import { LessonState } from '../../lessons/state.js' */

/** A checkpoint of the largest model, under Adam and early stopping, has about 800 MB. */
const MAX_FILE_BYTES = 1e9;

/** @param {string} what @returns {(error: Error) => void} */
export const explain = (what) => (error) =>
  showDialog(`Could not ${what}`, html`<p class="notice" role="alert">${error.message}</p>`);

/**
 * @param {LessonState} state
 * @param {Blob} file
 * @param {string} [recipe] as its view wrote it, which reads better than with every default filled in
 */
export async function openFile(state, file, recipe) {
  if (file.size > MAX_FILE_BYTES) throw new Error('it is over the limit of 1 GB');
  const filled = await compute('modelRecipe', new Uint8Array(await file.arrayBuffer()));
  await state.openFile({ ...NO_SWEEP, recipe: recipe ?? filled }, file);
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
