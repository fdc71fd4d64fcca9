// Takes files that are dropped or picked.
import { html } from 'lit/html.js';

/** A dropped file, or the files directly in a dropped folder. @param {DataTransferItem} item @returns {Promise<File[]>} */
async function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return file ? [file] : [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} */
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const entries = [];
  for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
  const files = /** @type {FileSystemFileEntry[]} */ (entries.filter(({ isFile }) => isFile));
  return Promise.all(files.map((one) => new Promise((resolve, reject) => one.file(resolve, reject))));
}

/** A drop anywhere counts while the zone is on the page: a miss would make the browser leave for the file.
 * @param {(files: File[]) => unknown} take */
export function dropZone(take) {
  const zone = () => document.querySelector('.drop-zone');
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
    addEventListener(type, async (event) => {
      if (!zone()) return;
      event.preventDefault();
      zone()?.classList.toggle('over', type === 'dragover');
      if (type !== 'drop') return;
      const { dataTransfer } = /** @type {DragEvent} */ (event);
      take((await Promise.all([...(dataTransfer?.items ?? [])].map(filesOf))).flat());
    });
  }
  /** @param {Event} event */
  function pick(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    take([...(input.files ?? [])]);
    // Otherwise choosing the same files again would do nothing.
    input.value = '';
  }
  const open = (/** @type {string} */ id) => () => document.getElementById(id)?.click();
  return html`<div class="drop-zone">
    <p>Drop IDX or CSV files here</p>
    <div class="row">
      <button @click=${open('data-files')}>Choose files</button>
      <button @click=${open('data-folder')}>Choose a folder</button>
    </div>
    <input id="data-files" data-testid="data-files" type="file" multiple hidden @change=${pick} />
    <input id="data-folder" data-testid="data-folder" type="file" webkitdirectory hidden @change=${pick} />
  </div>`;
}
