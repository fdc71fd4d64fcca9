import { html, render } from 'lit/html.js';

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
