import { html, render } from 'lit/html.js';
import { note } from './layout.js';

/** Shows the page's one dialog, or replaces what is in it. @param {string} title @param {unknown} content */
export function showDialog(title, content) {
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector('dialog'));
  render(
    html`<div class="stack">
      <h2 id="dialog-title">${title}</h2>
      ${content}
      <button @click=${() => dialog.close()}>Close</button>
    </div>`,
    dialog,
  );
  if (!dialog.open) dialog.showModal();
}

/** Asks before something that cannot be undone. @param {string} question @param {string} detail @param {string} verb @param {() => unknown} act */
export function confirmFirst(question, detail, verb, act) {
  function agree() {
    document.querySelector('dialog')?.close();
    act();
  }
  showDialog(question, [note(detail), html`<button class="primary" @click=${agree}>${verb}</button>`]);
}
