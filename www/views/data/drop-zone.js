// Takes files that are dropped or picked.
import { html } from 'lit/html.js';
import { dataFile } from '../../../js/engine/reading.js';

/** @import { DataFile } from '../../../js/engine/reading.js' */

/** Files that are asked for at once: many more would hold up the page. */
const BATCH = 100;

/** @param {FileSystemEntry} entry @returns {Promise<DataFile[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const source = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), source }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} */
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const found = [];
  for (let entries = await next(); entries.length > 0; entries = await next()) {
    while (entries.length > 0) found.push(...(await Promise.all(entries.splice(0, BATCH).map(filesUnder))));
  }
  return found.flat();
}

/** It must be called during the drop. @param {DataTransferItem} item */
async function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) return filesUnder(entry);
  return file ? [dataFile(file)] : [];
}

/** A drop anywhere counts while the zone is on the page: a miss would make the browser leave for the file.
 * @param {(files: Promise<DataFile[]>) => unknown} take */
export function dropZone(take) {
  const zone = () => document.querySelector('.drop-zone');
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
    addEventListener(type, (event) => {
      if (!zone()) return;
      event.preventDefault();
      zone()?.classList.toggle('over', type === 'dragover');
      if (type !== 'drop') return;
      const { dataTransfer } = /** @type {DragEvent} */ (event);
      const items = [...(dataTransfer?.items ?? [])].filter(({ kind }) => kind === 'file');
      if (items.length > 0) take(Promise.all(items.map(filesOf)).then((all) => all.flat()));
    });
  }
  /** @param {Event} event */
  function pick(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    if (input.files?.length) take(Promise.resolve(Array.from(input.files, dataFile)));
    // Otherwise choosing the same files again would do nothing.
    input.value = '';
  }
  const open = (/** @type {string} */ id) => () => document.getElementById(id)?.click();
  return html`<div class="drop-zone">
    <p>Drop pictures, a folder or data files here</p>
    <div class="row">
      <button @click=${open('data-files')}>Choose files</button>
      <button @click=${open('data-folder')}>Choose a folder</button>
    </div>
    <input id="data-files" data-testid="data-files" type="file" multiple hidden @change=${pick} />
    <input id="data-folder" data-testid="data-folder" type="file" webkitdirectory hidden @change=${pick} />
  </div>`;
}
