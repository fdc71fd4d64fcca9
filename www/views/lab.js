// The Lab: any recipe, or a sweep of it, and a table of all that has been trained.
import { live } from 'lit/directives/live.js';
import { html, nothing } from 'lit/html.js';
import { fingerprintIn, namesOtherData, pointedAt, unpointed } from '../../js/engine/fingerprint.js';
import { recipeJson } from '../../js/engine/recipes.js';
import { PRESET_NAMES, preset } from '../lessons/presets.js';
import { fieldValue, quietButton } from '../widgets/inputs.js';
import { note } from '../widgets/layout.js';
import { checkOf } from './lab/checks.js';
import { readCurves } from './lab/comparison.js';
import { editor } from './lab/editor.js';
import { presetIn, record, tickedRows } from './lab/entries.js';
import { parseRecipe } from './lab/fields.js';
import { openModelButton } from './lab/files.js';
import { recipeForm } from './lab/form.js';
import { lessonRuns } from './lab/lesson-runs.js';
import { resultsCards } from './lab/results.js';
import { runCards } from './lab/run-cards.js';
import { NO_SWEEP, sweepOf } from './lab/sweep.js';
import { sweepCard } from './lab/sweep-chart.js';
import { sweepForm } from './lab/sweep-form.js';

/** @import { Lesson, LessonState } from '../lessons/state.js' */

/** Stands until the engine has answered about a newer recipe. @type {import('./lab/checks.js').Check} */
let check = {};

/** @param {LessonState} state */
function knobs(state) {
  const { settings, nextData } = state;
  const recipe = parseRecipe(settings.recipe);
  check = checkOf(pointedAt(settings.recipe, nextData.fingerprint)) ?? check;
  const set = (/** @type {unknown} */ recipe) =>
    state.set({ recipe: recipeJson(recipe) }, { isUndoable: true });
  const current = presetIn(settings.recipe);
  return html`<label class="field"><b>Preset</b>
      <select name="preset" @change=${(/** @type {Event} */ event) => set(preset(fieldValue(event)))}>
        <option disabled .selected=${live(!current)}>your own</option>
        ${PRESET_NAMES.map((name) => html`<option .selected=${live(name === current)}>${name}</option>`)}
      </select>
    </label>
    <div class="form">
      ${recipe ? recipeForm({ recipe, ...check, set }) : note('The form returns when the JSON is a recipe.')}
      ${recipe ? sweepForm(state) : nothing} ${editor(state, check.problem)}
      ${quietButton('Go to the results ↓', () => document.querySelector('.more')?.scrollIntoView())}
    </div>`;
}

/** @type {Lesson} */
export default {
  text: [
    'Every lesson is made of recipes like this one. Change any setting, or sweep it. The address keeps up, so a link reproduces the run.',
  ],
  controls: Object.fromEntries(
    Object.entries({ recipe: JSON.stringify(preset('quick')), ...NO_SWEEP }).map(([name, initial]) => [
      name,
      { kind: 'text', initial },
    ]),
  ),
  display: { ticked: [], toggled: [] },
  knobs,
  hasOwnSeed: true,
  queuesRuns: true,
  pinnedData: ({ recipe }) => fingerprintIn(recipe),
  unpin: ({ recipe }) => ({ recipe: unpointed(recipe) }),
  declines: (_, { recipe }) =>
    namesOtherData(recipe) ? 'This recipe names other data in data.set.' : undefined,
  runs(settings, data) {
    const { cells } = sweepOf(settings, data);
    return cells.length > 0
      ? cells.flatMap(({ runs }) => runs)
      : [{ name: 'This run', recipe: settings.recipe }];
  },

  react(state) {
    record(state);
    readCurves(tickedRows(state));
  },
  figure(state) {
    const sweep = sweepOf(state.made, state.data);
    return sweep.cells.length > 0
      ? sweepCard(state, sweep, openModelButton(state))
      : runCards(state, state.runs[0]);
  },
  details: (state) => [resultsCards(state), lessonRuns(state)],
};
