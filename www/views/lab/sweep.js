// One recipe run at several values of one setting, and judged on validation data.
import { html } from 'lit/html.js';
import { MNIST } from '../../../js/engine/fingerprint.js';
import { recipeJson, withValue } from '../../../js/engine/recipes.js';
import { outcomeOf, ranked } from '../../lessons/experiments/conclusion.js';
import { answerFor } from '../../runs/answers.js';
import { compute } from '../../runs/pool.js';
import { errorCard } from '../../widgets/curves.js';
import { listed, trivialText, whole } from '../../widgets/format.js';
import { fieldValue, quietButton } from '../../widgets/inputs.js';
import { card, note, seriesColor, swatch, table } from '../../widgets/layout.js';
import { datedScore } from '../../widgets/scores.js';
import { DATA, LAYER, OTHERS, parseRecipe, STAGES, under } from './fields.js';
import { readValues } from './values.js';

/** @import { LessonState } from '../../lessons/state.js' */
/** @import { Settings } from '../../lessons/experiments/experiment.js' */
/** @import { Subject } from '../../../js/engine/fingerprint.js' */
/** @import { Run } from '../../runs/run.js' */

const MAX_VALUES = 10;

/** The numeric settings that this recipe has a place for. @param {any} recipe */
function sweepable(recipe) {
  const groups = [
    ...Object.entries(STAGES).map(([name, fields]) => (recipe?.[name] ? under(name, fields) : {})),
    ...(recipe?.layers ?? []).map((/** @type {unknown} */ _, /** @type {number} */ l) =>
      under(`layers.${l}`, LAYER),
    ),
    under('data', DATA),
    OTHERS,
  ];
  return groups.flatMap(Object.entries).flatMap(([path, kind]) => (kind === 'number' ? [path] : []));
}

/** @param {Subject} subject */
const heldOut = ({ images }) => Math.min(10_000, Math.ceil(images / 6));

/** A recipe without validation examples is given the last images that it can spare. @param {any} recipe @param {Subject} subject */
function withValidation(recipe, subject) {
  const [{ images }, validation] = [subject, heldOut(subject)];
  const { data } = recipe;
  if (data?.validation || data?.set === 'points') return recipe;
  return {
    ...recipe,
    data: { ...data, train: Math.min(data?.train ?? images, images - validation), validation },
  };
}

/** The runs of the sweep, or none if there is no sweep. @param {Settings} settings @param {Subject} [subject] */
export function sweepRuns({ recipe: text, sweep, values }, subject = MNIST) {
  const recipe = parseRecipe(text);
  if (!recipe || !sweepable(recipe).includes(sweep)) return [];
  return readValues(values)
    .list.slice(0, MAX_VALUES)
    .map((value) => ({
      name: `${sweep} = ${value}`,
      recipe: recipeJson(
        withValue(
          withValidation(recipe, subject),
          sweep,
          Number.isFinite(Number(value)) ? Number(value) : value,
        ),
      ),
    }));
}

/** @param {LessonState} state */
export function sweepForm(state) {
  const { recipe, sweep, values } = state.settings;
  const { list, doubt } = readValues(values);
  const excess = list.length > MAX_VALUES ? ` Only the first ${MAX_VALUES} values are run.` : '';
  const isIdle = sweep && sweepRuns(state.settings).length === 0;
  const problem =
    doubt ?? (list.length > 0 ? `This recipe has no ${sweep}. Choose another setting` : 'Give some values');
  return html`<details .open=${Boolean(sweep)}>
    <summary>Sweep one setting<span>${sweep || 'off'}</span></summary>
    <label class="field">Setting
      <select @change=${(/** @type {Event} */ event) => state.set({ sweep: fieldValue(event) })}>
        <option value="" .selected=${!sweep}>none</option>
        ${sweepable(parseRecipe(recipe)).map((path) => html`<option .selected=${path === sweep}>${path}</option>`)}
      </select>
    </label>
    <label class="field">Values
      <input type="text" placeholder="0.03, 0.1, 0.3" .value=${values} @change=${(/** @type {Event} */ event) => state.set({ values: fieldValue(event) })} />
    </label>
    ${isIdle ? html`<p class="notice">${problem}; until then Train runs the recipe once.</p>` : ''}
    ${note(`Judged on validation examples. If the recipe has none, ${whole(heldOut(state.nextData))} ${state.nextData.item}s are held out.${excess}`)}
  </details>`;
}

/** @param {Run[]} runs all over */
async function verdict(runs) {
  const finished = runs.filter((run) => run.state === 'done');
  if (finished.length === 0) return 'No run finished, so none is best.';
  const outcomes = await Promise.all(finished.map((run) => outcomeOf(run, 'validation')));
  const [best, ...others] = ranked(
    finished.flatMap(({ name }, index) => (outcomes[index] ? [{ name, ...outcomes[index] }] : [])),
  );
  if (!best) return 'No run has a validation error. Points need data.validation to be set.';
  if (!best.score.trivial?.is_beaten)
    return `${trivialText(best.score)}. No run is clearly better, so none is best.`;
  const orders = await Promise.all(others.map((other) => compute('compare', best, other)));
  const ties = others.filter((_, index) => orders[index] === 'same').map(({ name }) => name);
  const lead = ties.length > 0 ? `, with no clear difference from ${listed(ties)}` : '';
  return `Best on validation: ${best.name}${lead}. ${trivialText(best.score)}.`;
}

/** @param {LessonState} state */
export function sweepCards(state) {
  const specs = state.specs(state.made);
  const rows = state.runs.map((run, index) => [
    html`${swatch(seriesColor(index))}${run.name}`,
    run.failure ? 'stopped' : datedScore(run, 'validation'),
    quietButton('Use', () =>
      state.set({ recipe: specs[index].recipe, sweep: '', values: '' }, { isUndoable: true }),
    ),
  ]);
  const { experiment } = state;
  const reached =
    experiment.isOver && !experiment.canRetry && answerFor(experiment, () => verdict(experiment.runs));
  return [
    card('The sweep', table(['Run', 'Validation error', 'Recipe'], rows), {
      caption: html`<span data-testid="sweep-verdict">${reached || 'Test errors are not shown, so that they cannot sway the choice.'}</span>`,
    }),
    errorCard(state.runs, { title: 'Validation error', parts: ['validation'] }),
  ];
}
