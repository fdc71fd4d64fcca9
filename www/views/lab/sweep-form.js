// The part of the form that asks for a sweep.
import { live } from 'lit/directives/live.js';
import { ref } from 'lit/directives/ref.js';
import { html, nothing } from 'lit/html.js';
import { pointedAt } from '../../../js/engine/fingerprint.js';
import { recipeJson } from '../../../js/engine/recipes.js';
import { counted, whole } from '../../widgets/format.js';
import { fieldValue, several } from '../../widgets/inputs.js';
import { note } from '../../widgets/layout.js';
import { checkOf } from './checks.js';
import { inFormWords, nameOf, parseRecipe, wordsOf } from './fields.js';
import { complaint, reveal } from './form.js';
import { MEASURES } from './measures.js';
import { AXES, heldOut, NO_SWEEP, SEEDS, sweepable, sweepOf } from './sweep.js';

/** @import { LessonState } from '../../lessons/state.js' */
/** @import { Axis, Sweep } from './sweep.js' */

/** A choice of few words starts with all of them. */
const FEW_WORDS = 4;

/** @param {LessonState} state @param {import('../../lessons/experiments/experiment.js').Settings} changes */
const change = (state, changes) => state.set(changes, { isUndoable: true });

/** @param {string} label @param {string} name @param {unknown} options @param {(value: string) => void} set */
const menu = (label, name, options, set) =>
  html`<label class="field wide">${label}
    <select name=${name} @change=${(/** @type {Event} */ event) => set(fieldValue(event))}>${options}</select>
  </label>`;

/** @param {string} value @param {string} text @param {string} chosen */
const option = (value, text, chosen) =>
  html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`;

/** @param {LessonState} state @param {number} index @param {Axis | undefined} axis */
function axisFields(state, index, axis) {
  const [names, { settings }] = [AXES[index], state];
  const groups = sweepable(parseRecipe(settings.recipe));
  const chosen = settings[names.path];
  /** @param {string} path */
  function choose(path) {
    const [, kind = 'text'] =
      groups.flatMap(({ settings }) => settings).find(([known]) => known === path) ?? [];
    const words = wordsOf(kind) ?? [];
    const values = words.length > FEW_WORDS ? '' : words.join(' ');
    change(state, path || index > 0 ? { [names.path]: path, [names.values]: values } : NO_SWEEP);
  }
  const options = [
    option('', 'nothing', chosen),
    groups.map(
      ({ title, settings }) =>
        html`<optgroup label=${title}>${settings.map(([path]) => option(path, nameOf(path), chosen))}</optgroup>`,
    ),
  ];
  const setting = menu(index > 0 ? 'Against' : 'Setting', names.path, options, choose);
  if (!axis) return setting;
  const [label, words, id] = [
    index > 0 ? 'Its values' : 'Values',
    wordsOf(axis.kind),
    `${names.values}-problem`,
  ];
  const set = (/** @type {string} */ values) => change(state, { [names.values]: values });
  const values = words
    ? several(
        label,
        words.map((word) => [word, word]),
        axis.values,
        (picked) => set(picked.join(' ')),
      )
    : html`<label class="field wide">${label}
        <input type="text" name=${names.values} aria-describedby=${axis.problem ? id : nothing}
          placeholder=${axis.kind === 'list' ? '[0, 1] [2, 3]' : 'numbers, with spaces between'}
          .value=${settings[names.values]} @change=${(/** @type {Event} */ event) => set(fieldValue(event))} />
      </label>`;
  const problem = axis.problem && complaint(id, `${axis.problem}. Until then, Train runs the recipe once.`);
  return [setting, values, problem];
}

/** The first run that the engine would refuse. @param {LessonState} state @param {Sweep} sweep */
function refusal({ nextData }, { cells }) {
  const problems = cells.map(({ runs }) => checkOf(pointedAt(runs[0].recipe, nextData.fingerprint))?.problem);
  const at = problems.findIndex(Boolean);
  return at < 0
    ? nothing
    : complaint('sweep-problem', `${cells[at].name} cannot run. ${inFormWords(problems[at] ?? '')}`);
}

/** @param {LessonState} state @param {Sweep} sweep */
function judging(state, { seeds, measure, offered, cells }) {
  const recipe = parseRecipe(state.settings.recipe);
  const all = cells.map(({ runs }) => JSON.parse(runs[0].recipe));
  // The recipe goes on measuring what it has, so that another look at the same runs needs no training.
  const choose = (/** @type {string} */ id) => {
    const asking = [measure, id]
      .map((name) => MEASURES[name])
      .filter(({ suits }) => all.length > 0 && all.every(suits));
    change(state, {
      measure: id,
      recipe: recipeJson(asking.reduce((own, { ask }) => ask?.(own, all) ?? own, recipe)),
    });
  };
  const held = recipe.data?.validation
    ? ''
    : ` The recipe has none, so ${whole(heldOut(state.nextData))} ${state.nextData.item}s are held out.`;
  const size = cells.length > 0 ? `${counted(cells.length * seeds, 'run')}, judged` : 'Judged';
  return [
    menu(
      'Seeds',
      'seeds',
      SEEDS.map((count) => option(`${count}`, `${count}`, `${seeds}`)),
      (seeds) => change(state, { seeds }),
    ),
    menu(
      'Measure',
      'measure',
      offered.map((id) => option(id, MEASURES[id].choice, measure)),
      choose,
    ),
    recipe.data?.set === 'points' && !recipe.data.validation
      ? complaint(
          'measure-problem',
          'These points have none to spare, so the runs cannot be judged. Give more points, and set Data validation.',
        )
      : note(`${size} on validation examples.${held}`),
  ];
}

/** @param {LessonState} state */
export function sweepForm(state) {
  const sweep = sweepOf(state.settings, state.nextData);
  const [first, second] = sweep.axes;
  return html`<details class="sweep">
    <summary>Sweep<span>${first?.name ?? 'off'}</span></summary>
    ${axisFields(state, 0, first)}
    ${first ? html`<div ${ref(reveal)}>${axisFields(state, 1, second)}${refusal(state, sweep)}${judging(state, sweep)}</div>` : nothing}
  </details>`;
}
