// The recipe as JSON, for those who ask.
import { live } from 'lit/directives/live.js';
import { html, nothing } from 'lit/html.js';
import { fieldValue, quietButton } from '../../widgets/inputs.js';
import { saveFile } from '../../widgets/save.js';
import { formatRecipe, parseRecipe } from './fields.js';
import { complaint } from './form.js';

/** @param {import('../../lessons/state.js').LessonState} state @param {string | undefined} problem */
export function editor(state, problem) {
  const text = state.settings.recipe;
  const recipe = parseRecipe(text);
  const isTyped = text === state.display.typed;
  // Text that is being typed is left as it is. Text from a link or the form is laid out.
  const shown = isTyped || !recipe ? text : formatRecipe(recipe);
  /** @param {Event} event */
  function type(event) {
    state.show({ typed: fieldValue(event) });
    state.set({ recipe: fieldValue(event) });
  }
  return html`<details>
    <summary>The recipe as JSON</summary>
    <textarea aria-label="The recipe, as JSON" spellcheck="false" autocapitalize="off" .value=${live(shown)} @input=${type}></textarea>
    ${problem && (isTyped || !recipe) ? complaint('json-problem', problem) : nothing}
    ${quietButton('Save JSON', () => saveFile('recipe', 'json', `${shown}\n`))}
  </details>`;
}
