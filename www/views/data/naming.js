// The dialog in which a set and its classes are named.
import { keyed } from 'lit/directives/keyed.js';
import { html } from 'lit/html.js';
import { classNamesOf, keepOwnData } from '../../runs/own-data.js';
import { showDialog } from '../../widgets/dialog.js';
import { note } from '../../widgets/layout.js';

/** @import { OwnSet } from '../../runs/own-data.js' */

const MAX_NAME = 60;

/** @param {OwnSet} set */
export function askForNames(set) {
  const { fingerprint, classes } = set.summary;
  const given = classNamesOf(fingerprint) ?? classes;
  /** @param {SubmitEvent} event */
  function save(event) {
    event.preventDefault();
    const fields = [.../** @type {HTMLFormElement} */ (event.target).querySelectorAll('input')];
    const [name, ...classNames] = fields.map(({ value, placeholder }) => value.trim() || placeholder);
    const repeat = classNames.findIndex((one, label) => classNames.indexOf(one) < label);
    if (repeat >= 0) {
      fields[repeat + 1].setCustomValidity('Another class has this name.');
      return fields[repeat + 1].reportValidity();
    }
    keepOwnData({ ...set, name, classNames });
    document.querySelector('dialog')?.close();
  }
  /** @param {Event} event */
  function forgive({ currentTarget }) {
    for (const field of /** @type {Element} */ (currentTarget).querySelectorAll('input'))
      field.setCustomValidity('');
  }
  /** A blank field stands for its placeholder. @param {string} label @param {string} value @param {string} placeholder */
  const field = (label, value, placeholder) =>
    html`<label><span>${label}</span><input type="text" maxlength=${MAX_NAME} placeholder=${placeholder} value=${value} /></label>`;
  const form = html`<form class="stack" @submit=${save} @input=${forgive}>
    <div class="names">
      ${field('The set', set.name, set.name)}
      ${classes.map((inFiles, label) => field(`Class ${inFiles}`, given[label], inFiles))}
    </div>
    ${note('Names are kept in this browser. Links, saved runs and model files are not affected.')}
    <button class="primary">Save names</button>
  </form>`;
  // A new form each time, so that what was typed and not saved is gone.
  showDialog(classes.length > 0 ? 'Name the set and its classes' : 'Name the set', keyed({}, form));
}
