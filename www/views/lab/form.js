// A form with every field of a recipe. A blank field takes its default, which it shows in italics.
import { ref } from 'lit/directives/ref.js';
import { html, nothing } from 'lit/html.js';
import { valueAt, withValue } from '../../../js/engine/recipes.js';
import { counted } from '../../widgets/format.js';
import { fieldValue, quietButton } from '../../widgets/inputs.js';
import { asText, groupsOf, inFormWords, isWithin, parseValue, pathIn, STAGES, wordsOf } from './fields.js';

/** @import { Check } from './checks.js' */
/** @import { Group, Kind } from './fields.js' */
/** `blamed` is the field, or else the group, that the problem stands beside. @typedef {Check & { recipe: any, blamed?: string, set: (recipe: any) => void }} Form */

/** By name, the stages that were left out, which come back as they were. @type {Record<string, unknown>} */
const leftOut = {};

/** Opens the part of the form that an element has just appeared in. @param {Element | undefined} element */
export const reveal = (element) =>
  queueMicrotask(() => element?.closest('details')?.setAttribute('open', ''));

/** @param {string} id @param {unknown} text */
export const complaint = (id, text) =>
  html`<p class="complaint" id=${id} data-testid="complaint" role="status" ${ref(reveal)}>${text}</p>`;

/** @param {Form} form @param {string | undefined} path */
const problemAt = ({ blamed, problem }, path) =>
  problem && blamed === path ? complaint('recipe-problem', inFormWords(problem)) : nothing;

/** @param {Form} form @param {string} path @param {string} label @param {Kind} kind */
function field(form, path, label, kind) {
  const { recipe, filled, blamed, set } = form;
  const [text, fallback] = [recipe, filled].map((source) => asText(valueAt(source, path)));
  const change = (/** @type {Event} */ event) =>
    set(withValue(recipe, path, parseValue(fieldValue(event), kind)));
  const [isWrong, why] = blamed === path ? ['true', 'recipe-problem'] : [nothing, nothing];
  const words = wordsOf(kind);
  const input = words
    ? html`<select name=${path} aria-invalid=${isWrong} aria-describedby=${why} @change=${change}>
        <option value="" .selected=${text === ''}>${!text && fallback ? `(${fallback})` : '(default)'}</option>
        ${words.map((word) => html`<option .selected=${text === word}>${word}</option>`)}
      </select>`
    : html`<input type="text" name=${path} aria-invalid=${isWrong} aria-describedby=${why} placeholder=${text ? '' : fallback || 'none'} .value=${text} @change=${change} />`;
  return html`<label class="field"><code>${label}</code>${input}</label>${problemAt(form, path)}`;
}

/** @param {any} recipe @param {Group} group */
const isOff = (recipe, { prefix }) => prefix in STAGES && !recipe[prefix];

/**
 * The engine may blame a field, a part of one such as `points.3`, several such as `corruption`, or a whole stage.
 * @param {any} recipe @param {Group[]} groups @param {string} wrong
 */
function placeOf(recipe, groups, wrong) {
  if (wrong && groups.some(({ prefix }) => prefix === wrong)) return wrong;
  const near = groups
    .filter((group) => !isOff(recipe, group))
    .flatMap((group) => Object.keys(group.fields).map((name) => pathIn(group, name)))
    .filter((path) => isWithin(wrong, path) || (wrong.includes('.') && isWithin(path, wrong)));
  const given = near.find((path) => valueAt(recipe, path) !== undefined);
  return given ?? near[0] ?? groups.find(({ prefix }) => isWithin(wrong, prefix))?.prefix;
}

/** @param {Form} form @param {Group} group */
function gist({ recipe, filled }, group) {
  const { prefix } = group;
  if (prefix === '') return filled && `seed ${filled.seed}`;
  if (prefix === 'data') return filled?.data.train && `${filled.data.train} examples`;
  if (!(prefix in STAGES)) return `${valueAt(recipe, `${prefix}.units`) ?? '…'} units`;
  return isOff(recipe, group)
    ? 'off'
    : counted(valueAt(filled ?? recipe, `${prefix}.epochs`) ?? '…', 'epoch');
}

/** @param {Form} form @param {Group} group */
function content(form, group) {
  const [{ recipe, set }, { prefix }] = [form, group];
  if (isOff(recipe, group))
    return quietButton('Add this stage', () => set(withValue(recipe, prefix, leftOut[prefix] ?? {})));
  function leaveOut() {
    leftOut[prefix] = recipe[prefix];
    set(withValue(recipe, prefix, undefined));
  }
  const removal =
    prefix in STAGES ? 'Leave this stage out' : isWithin(prefix, 'layers') && 'Remove this layer';
  return [
    Object.entries(group.fields).map(([name, kind]) => field(form, pathIn(group, name), name, kind)),
    removal ? quietButton(removal, leaveOut) : nothing,
  ];
}

/** @param {Omit<Form, 'blamed'>} given */
export function recipeForm(given) {
  const { recipe, wrongPath, set } = given;
  /** @type {unknown[]} */
  const layers = recipe.layers ?? [];
  const groups = groupsOf(layers.length);
  const form = { ...given, blamed: wrongPath === undefined ? undefined : placeOf(recipe, groups, wrongPath) };
  const draw = (/** @type {Group} */ group) =>
    html`<details><summary>${group.title}<span>${gist(form, group)}</span></summary>
      ${problemAt(form, group.prefix)}${content(form, group)}
    </details>`;
  return html`${problemAt(form, undefined)}
    ${groups.slice(0, 1 + layers.length).map(draw)}
    ${quietButton('+ Add a layer', () => set(withValue(recipe, 'layers', [...layers, { units: 100 }])))}
    ${groups.slice(1 + layers.length).map(draw)}`;
}
