// A form with every field of a recipe. A blank field takes its default, which it shows in italics.
import { html, nothing } from 'lit/html.js';
import { valueAt, withValue } from '../../../js/engine/recipes.js';
import { counted } from '../../widgets/format.js';
import { fieldValue, quietButton } from '../../widgets/inputs.js';
import { DATA, LAYER, OTHERS, STAGES, under } from './fields.js';

/** @import { Fields, Kind } from './fields.js' */
/** @typedef {{ recipe: any, filled?: any, wrongField?: string, set: (recipe: any) => void }} Form */

/** By name, the stages that were left out, which come back as they were. @type {Record<string, unknown>} */
const leftOut = {};

/** What was typed, as JSON if it is JSON. Anything else goes in as text, for the engine to refuse by name.
 * @param {string} text @param {Kind} kind */
function parse(text, kind) {
  if (text.trim() === '') return undefined;
  if (kind === 'number' && Number.isFinite(Number(text))) return Number(text);
  try {
    return JSON.parse(kind === 'list' && !text.trim().startsWith('[') ? `[${text}]` : text);
  } catch {
    return text;
  }
}

/** @param {unknown} value */
const asText = (value) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

/** @param {Form} form @param {string} path @param {string} label @param {Kind} kind */
function field({ recipe, filled, wrongField, set }, path, label, kind) {
  const [text, fallback] = [recipe, filled].map((source) => asText(valueAt(source, path)));
  const change = (/** @type {Event} */ event) => set(withValue(recipe, path, parse(fieldValue(event), kind)));
  const isWrong = wrongField === path.replace(/\.(\d+)/, '[$1]') ? 'true' : nothing;
  const words = kind === 'flag' ? ['true', 'false'] : kind;
  const input = Array.isArray(words)
    ? html`<select name=${path} aria-invalid=${isWrong} @change=${change}>
        <option value="" .selected=${text === ''}>${!text && fallback ? `(${fallback})` : '(default)'}</option>
        ${words.map((word) => html`<option .selected=${text === word}>${word}</option>`)}
      </select>`
    : html`<input type="text" name=${path} aria-invalid=${isWrong} placeholder=${text ? '' : fallback || 'none'} .value=${text} @change=${change} />`;
  return html`<label class="field"><code>${label}</code>${input}</label>`;
}

/** @param {Form} form @param {string} prefix @param {Fields} fields */
const fieldsOf = (form, prefix, fields) =>
  Object.entries(prefix ? under(prefix, fields) : fields).map(([path, kind]) =>
    field(form, path, path.slice(prefix ? prefix.length + 1 : 0), kind),
  );

/** @param {string} title @param {unknown} gist @param {unknown} content */
const group = (title, gist, content) =>
  html`<details><summary>${title}<span>${gist}</span></summary>${content}</details>`;

/** @param {Form} form */
export function recipeForm(form) {
  const { recipe, filled, set } = form;
  /** @type {unknown[]} */
  const layers = recipe.layers ?? [];
  /** @param {string} label @param {string} path @param {unknown} value */
  const setter = (label, path, value) => quietButton(label, () => set(withValue(recipe, path, value)));
  /** @param {string} name */
  function leaveOut(name) {
    leftOut[name] = recipe[name];
    set(withValue(recipe, name, undefined));
  }
  const stage = (/** @type {[string, Fields]} */ [name, fields]) =>
    group(
      { pretrain: 'Pre-train', head: 'Head alone', finetune: 'Fine-tune' }[name] ?? name,
      recipe[name] ? counted(valueAt(filled ?? recipe, `${name}.epochs`) ?? '…', 'epoch') : 'off',
      recipe[name]
        ? [fieldsOf(form, name, fields), quietButton('Leave this stage out', () => leaveOut(name))]
        : setter('Add this stage', name, leftOut[name] ?? {}),
    );
  return html`<div class="form">
    ${group('Data', filled?.data.train && `${filled.data.train} examples`, fieldsOf(form, 'data', DATA))}
    ${layers.map((_, l) =>
      group(`Layer ${l + 1}`, `${valueAt(recipe, `layers.${l}.units`) ?? '…'} units`, [
        fieldsOf(form, `layers.${l}`, LAYER),
        setter('Remove this layer', `layers.${l}`, undefined),
      ]),
    )}
    ${setter('+ Add a layer', 'layers', [...layers, { units: 100 }])}
    ${Object.entries(STAGES).map(stage)}
    ${group('Seed, start and measuring', filled && `seed ${filled.seed}`, fieldsOf(form, '', OTHERS))}
  </div>`;
}
