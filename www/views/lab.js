import { live } from 'lit/directives/live.js';
import { html, nothing } from 'lit/html.js';
import { fingerprintIn, namesOtherData, pointedAt, unpointed } from '../../js/engine/fingerprint.js';
import { canonical, recipeJson } from '../../js/engine/recipes.js';
import { PRESET_NAMES, preset } from '../lessons/presets.js';
import { changed } from '../runs/changes.js';
import { despiteCrash } from '../runs/pool.js';
import { taskOf } from '../runs/run.js';
import { errorCard, stagesCard } from '../widgets/curves.js';
import { fieldValue, quietButton } from '../widgets/inputs.js';
import { bySize, card, columns, note } from '../widgets/layout.js';
import { mistakeCards } from '../widgets/mistakes.js';
import { restorationStrips, shownExamples } from '../widgets/restorations.js';
import { saveFile } from '../widgets/save.js';
import { datedScore, scoreFigures } from '../widgets/scores.js';
import { layerFilters, stageHourglass } from '../widgets/stack.js';
import { formatRecipe, parseRecipe } from './lab/fields.js';
import { recipeForm } from './lab/form.js';
import { generatingCards } from './lab/generating.js';
import { notebookCards, record } from './lab/notebook.js';
import { openModelButton, savedRunsCard } from './lab/saved.js';
import { sweepCards, sweepForm, sweepRuns } from './lab/sweep.js';

/** @import { Lesson, LessonState } from '../lessons/state.js' */
/** @import { Run } from '../runs/run.js' */

/** The engine's word on the text in the editor. @type {{ text?: string, filled?: unknown, problem?: string, wrongField?: string }} */
let check = {};

/** @param {LessonState} state */
function checked({ settings, nextData }) {
  const text = pointedAt(settings.recipe, nextData.fingerprint);
  if (check.text !== text) {
    check = { ...check, text };
    despiteCrash((host) => host.outline(text))
      .then(
        ({ outline }) => ({ filled: JSON.parse(outline.recipe) }),
        (error) => ({ problem: error.message, wrongField: error.field }),
      )
      .then((outcome) => {
        if (check.text === text) check = { text, ...outcome };
        changed();
      });
  }
  return check;
}

/** @param {LessonState} state */
function knobs(state) {
  const recipe = parseRecipe(state.settings.recipe);
  const set = (/** @type {unknown} */ recipe) =>
    state.set({ recipe: recipeJson(recipe) }, { isUndoable: true });
  const current = PRESET_NAMES.find(
    (name) => canonical(recipeJson(preset(name))) === canonical(state.settings.recipe),
  );
  return html`<label class="field"><b>Preset</b>
      <select @change=${(/** @type {Event} */ event) => set(preset(fieldValue(event)))}>
        <option disabled .selected=${live(!current)}>your own</option>
        ${PRESET_NAMES.map((name) => html`<option .selected=${live(name === current)}>${name}</option>`)}
      </select>
    </label>
    ${recipe ? recipeForm({ recipe, ...checked(state), set }) : note('The form returns when the JSON is a recipe.')}
    <div class="form">${sweepForm(state)}</div>`;
}

/** @param {LessonState} state @param {unknown} [tool] */
function editor(state, tool) {
  const text = state.settings.recipe;
  const recipe = parseRecipe(text);
  // Text that is being typed is left as it is. Text from a link or the form is laid out.
  const shown = text === state.display.typed || !recipe ? text : formatRecipe(recipe);
  /** @param {Event} event */
  function type(event) {
    state.show({ typed: fieldValue(event) });
    state.set({ recipe: fieldValue(event) });
  }
  // Otherwise the run bar says the same.
  const problem = state.isStale ? checked(state).problem : undefined;
  return card(
    'The recipe',
    html`<textarea aria-label="The recipe, as JSON" spellcheck="false" autocapitalize="off" .value=${live(shown)} @input=${type}></textarea>
      ${problem ? html`<p class="notice" role="alert">${problem}</p>` : nothing}`,
    {
      isPicture: false,
      tools: [tool, quietButton('Save JSON', () => saveFile('recipe', 'json', `${shown}\n`))],
    },
  );
}

/** @param {LessonState} state @param {Run} run */
function summary(state, run) {
  const save = async () =>
    saveFile('model', 'safetensors', /** @type {Uint8Array<ArrayBuffer>} */ (await run.ask('save')));
  const measure = taskOf(run) === 'reconstruct' ? 'Squared error' : 'Error';
  const label =
    run.recipe?.data?.set === 'points'
      ? `${measure} on the training points`
      : `Test ${measure.toLowerCase()}`;
  const figures = scoreFigures(
    run,
    label,
    /** @type {const} */ ([
      ['Validation', 'validation'],
      ['Probe on the code', 'probe'],
      ['Probe on the pixels', 'pixel_probe'],
    ])
      .filter(([, part]) => run.progress?.result?.[part])
      .map(([name, part]) => [name, datedScore(run, part)]),
  );
  return card('The model', [stageHourglass(run), figures], {
    tools: [
      openModelButton(state),
      run.isOpen && !run.host?.death ? quietButton('Save model', save) : nothing,
    ],
  });
}

/** The pictures that suit this run. @param {Run} run */
function pictures(run) {
  const { outline, recipe, stage } = run;
  if (!outline?.images || !recipe?.layers || !stage) return nothing;
  const [depth, across] = [recipe.layers.length, bySize(7, 16)];
  const isClassifier = taskOf(run) === 'classify';
  const trained = stage.kind === 'pretrain' ? stage.frozen + 1 : depth;
  const noise = !isClassifier && recipe.finetune ? recipe.finetune.corruption : recipe.layers[0]?.corruption;
  const digits = () =>
    card(
      `Reconstructions of ${shownExamples(run)}`,
      restorationStrips(run.peek('restorations', [trained, across, noise], 'digits'), across, run.hasStarted),
    );
  return [
    layerFilters(run, depth),
    (recipe.pretrain || !isClassifier) && run.peek('hasStack', []) ? digits() : nothing,
    isClassifier ? mistakeCards(run) : nothing,
  ];
}

/** @type {Lesson} */
export default {
  text: [
    'Every lesson is made of recipes like this one. Change the form or the JSON. The address keeps up, so a link reproduces the run.',
  ],
  controls: {
    recipe: { kind: 'text', initial: JSON.stringify(preset('quick')) },
    sweep: { kind: 'text', initial: '' },
    values: { kind: 'text', initial: '' },
  },
  knobs,
  hasOwnSeed: true,
  pinnedData: ({ recipe }) => fingerprintIn(recipe),
  unpin: ({ recipe }) => ({ recipe: unpointed(recipe) }),
  declines: (_, { recipe }) =>
    namesOtherData(recipe) ? 'This recipe names other data in data.set.' : undefined,
  runs(settings, data) {
    const sweep = sweepRuns(settings, data);
    return sweep.length > 0 ? sweep : [{ name: 'This run', recipe: settings.recipe }];
  },

  react: record,
  figure(state) {
    const [run] = state.runs;
    if (sweepRuns(state.made).length > 0) return [editor(state, openModelButton(state)), sweepCards(state)];
    return [
      columns(editor(state), summary(state, run)),
      generatingCards(state, run),
      columns(stagesCard(run), errorCard([run])),
      pictures(run),
    ];
  },
  details: (state) => [notebookCards(state), savedRunsCard(state)],
};
