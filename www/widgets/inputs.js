// The controls that a lesson offers.
import { live } from 'lit/directives/live.js';
import { html } from 'lit/html.js';

/** @import { Option, Value } from './format.js' */

/** @param {Event} event */
export const fieldValue = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/**
 * @param {'radio' | 'checkbox'} type
 * @param {string} label
 * @param {Option[]} options
 * @param {(value: Value) => boolean} isOn
 * @param {(value: any) => void} pick
 * @param {boolean} [isBare] hides the label from sight
 */
const chips = (type, label, options, isOn, pick, isBare) =>
  html`<fieldset class="labelled" aria-label=${label}>
    ${isBare ? '' : html`<span aria-hidden="true">${label}</span>`}
    <div class="chips">
      ${options.map(
        ([value, text]) =>
          html`<label><input type=${type} name=${label} .checked=${live(isOn(value))} @change=${() => pick(value)} />${text}</label>`,
      )}
    </div>
  </fieldset>`;

/** @param {string} label @param {Option[]} options @param {Value} chosen @param {(value: any) => void} set @param {boolean} [isBare] */
export const choice = (label, options, chosen, set, isBare) =>
  chips('radio', label, options, (value) => value === chosen, set, isBare);

/** One or more of the options. @param {string} label @param {Option[]} options @param {Value[]} chosen @param {(values: any) => void} set */
export const several = (label, options, chosen, set) =>
  chips(
    'checkbox',
    label,
    options,
    (value) => chosen.includes(value),
    (toggled) => {
      const next = options
        .map(([value]) => value)
        .filter((value) => chosen.includes(value) !== (value === toggled));
      set(next.length > 0 ? next : chosen);
    },
  );

/** @param {string} label @param {Option[]} options @param {Value} chosen @param {(value: any) => void} set */
export function slider(label, options, chosen, set) {
  const index = options.findIndex(([value]) => value === chosen);
  return html`<label class="slider">
    <span>${label} <b aria-hidden="true">${options[index][1]}</b></span>
    <input type="range" min="0" max=${options.length - 1} aria-valuetext=${options[index][1]} .value=${live(`${index}`)}
      @input=${(/** @type {Event} */ event) => set(options[Number(fieldValue(event))][0])} />
  </label>`;
}

/** @param {unknown} label @param {() => unknown} act */
export const quietButton = (label, act) => html`<button class="quiet" @click=${act}>${label}</button>`;
