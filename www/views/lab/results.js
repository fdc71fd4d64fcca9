// The table of everything that the Lab has trained in this browser.
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { html, nothing } from 'lit/html.js';
import { readSettings } from '../../lessons/settings.js';
import { prefer } from '../../runs/keeper.js';
import { isFinal, savedFile } from '../../runs/saved-runs.js';
import { address, parseAddress } from '../../widgets/address.js';
import { confirmFirst } from '../../widgets/dialog.js';
import { fixed, listed as inWords, percent, UNKNOWN } from '../../widgets/format.js';
import { fieldValue, quietButton } from '../../widgets/inputs.js';
import { card, note } from '../../widgets/layout.js';
import { saveCsv, saveFile } from '../../widgets/save.js';
import { scoreColumns, settingColumns } from './columns.js';
import { comparisonCard } from './comparison.js';
import { deleteEntries, deleteRuns, entriesOf, rename, sharersOf, tickedRows } from './entries.js';
import { explain } from './files.js';
import { NO_SWEEP } from './sweep.js';

/** @import { LessonState } from '../../lessons/state.js' */
/** @import { Column } from './columns.js' */
/** @import { Row } from './entries.js' */
/** @typedef {ReturnType<typeof entriesOf>[0]} Listed */

const MAX_NAME = 200;
/** Longer settings, such as lists of points, are cut short on the screen. */
const MAX_CELL = 24;

/** @param {Row} row */
const standing = ({ progress }) =>
  isFinal(progress)
    ? progress.state === 'done'
      ? 'done'
      : 'diverged'
    : `${percent(progress.fraction, 0)} trained`;

/** @param {Column} column @param {Row} row */
function cellText({ cell, isScore }, row) {
  const value = cell(row);
  if (value === undefined) return UNKNOWN;
  const text = isScore ? fixed(Number(value)) : `${value}`;
  return text.length > MAX_CELL ? `${text.slice(0, MAX_CELL)}…` : text;
}

/** @param {Row[]} rows */
function exportTable(rows) {
  const columns = [...settingColumns(rows), ...scoreColumns(rows)];
  saveCsv('Results', [
    ['Sweep', 'Name', 'State', ...columns.map(({ heading }) => heading), 'Link'],
    ...rows.map((row) => [
      row.entry.address ? row.entry.name : '',
      row.name,
      standing(row),
      ...columns.map(({ cell }) => cell(row) ?? ''),
      new URL(address('lab', { recipe: row.recipe }), location.href).href,
    ]),
  ]);
}

/** @param {LessonState} state @param {import('../../lessons/experiments/experiment.js').Settings} settings @param {Row[]} rows */
function reopen(state, settings, rows) {
  state.open(settings);
  // After the runs on show have been left, which may have the same keys.
  for (const { saved } of rows) if (saved) prefer(saved);
  scrollTo(0, 0);
}

/** @param {string} name @param {(name: string) => void} set */
function nameField(name, set) {
  /** @param {Event} event */
  function change(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    input.value = fieldValue(event).trim() || name;
    set(input.value);
  }
  return html`<input type="text" aria-label="Name" title=${name} maxlength=${MAX_NAME} .value=${name} @change=${change} />`;
}

/** @param {string} what @param {() => Promise<unknown>} erase @param {string[]} [sharers] entries that lose it too */
function confirmDeletion(what, erase, sharers = []) {
  const warning =
    sharers.length > 0
      ? `The same run is in ${inWords(sharers.map((name) => `“${name}”`))}, and goes from there too. `
      : '';
  confirmFirst(`Delete ${what}?`, `${warning}This cannot be undone.`, 'Delete', () =>
    erase().catch(explain(`delete ${what}`)),
  );
}

/** Flips one of a set of marks that the view keeps. @param {LessonState} state @param {'ticked' | 'toggled'} name @param {string} id */
function flip(state, name, id) {
  /** @type {string[]} */
  const ids = state.display[name];
  state.show({ [name]: ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id] });
}

/** @param {LessonState} state @param {Row} row @param {Column[]} columns */
function runRow(state, row, columns) {
  const { entry, key, name, recipe, saved } = row;
  const fullName = entry.address ? `${entry.name}, ${name}` : name;
  const download = (/** @type {string} */ id) =>
    savedFile(id).then((file) => saveFile(fullName, 'safetensors', file), explain(`export ${name}`));
  const erase = () => (entry.address ? deleteRuns(state, [key]) : deleteEntries(state, [entry]));
  return html`<tr class=${entry.address ? 'within' : ''} data-testid="run">
    <th scope="row"><div class="pick">
      <input type="checkbox" aria-label="Compare ${name}" .checked=${live(state.display.ticked.includes(key))} @change=${() => flip(state, 'ticked', key)} />
      ${nameField(name, (text) => rename(entry, key, text))}
    </div></th>
    <td>${standing(row)}${saved || row.live?.isBusy ? '' : ', not stored'}</td>
    ${columns.map((column) => html`<td class=${column.isScore ? 'score' : ''}>${cellText(column, row)}</td>`)}
    <td class="actions">
      ${saved ? quietButton('Open', () => reopen(state, { ...NO_SWEEP, recipe }, [row])) : nothing}
      ${saved ? quietButton('Export', () => download(saved.id)) : nothing}
      ${quietButton('Delete', () => confirmDeletion(`“${fullName}”`, erase, entry.address ? sharersOf(row) : []))}
    </td>
  </tr>`;
}

/** The sweep on show starts unfolded. @param {LessonState} state @param {Listed} listed */
const isUnfolded = (state, { entry, isOnShow }) =>
  !entry.address || isOnShow !== state.display.toggled.includes(entry.id);

/** @param {LessonState} state @param {Listed} listed @param {Column[]} columns */
function sweepRow(state, listed, columns) {
  const { entry, rows } = listed;
  const settings = () => readSettings(state.lesson, parseAddress(entry.address).query);
  const done = rows.filter(({ progress }) => isFinal(progress)).length;
  return html`<tr data-testid="sweep">
    <th scope="row"><div class="pick">
      <button class="quiet fold" aria-label="Runs of ${entry.name}" aria-expanded=${isUnfolded(state, listed)} @click=${() => flip(state, 'toggled', entry.id)}></button>
      ${nameField(entry.name, (text) => rename(entry, undefined, text))}
    </div></th>
    <td colspan=${1 + columns.length} class="rest">${done} of ${entry.runs.length} runs finished</td>
    <td class="actions">
      ${quietButton('Open', () => reopen(state, settings(), rows))}
      ${quietButton('Delete', () => confirmDeletion(`“${entry.name}” and its runs`, () => deleteEntries(state, [entry])))}
    </td>
  </tr>`;
}

/** @param {LessonState} state */
export function resultsCards(state) {
  const all = entriesOf(state);
  const everyRow = all.flatMap(({ rows }) => rows);
  const shown = all.filter((listed) => isUnfolded(state, listed)).flatMap(({ rows }) => rows);
  const columns = [...scoreColumns(shown), ...settingColumns(shown)];
  const body = (/** @type {Listed} */ listed) =>
    html`<tbody>
      ${listed.entry.address ? sweepRow(state, listed, columns) : nothing}
      ${repeat(
        isUnfolded(state, listed) ? listed.rows : [],
        ({ key }) => key,
        (row) => runRow(state, row, columns),
      )}
    </tbody>`;
  const table = html`<div class="scrolls" tabindex="0" role="group" aria-label="Results">
    <table class="results">
      <thead><tr>
        <th scope="col">Name</th>
        ${['State', ...columns.map(({ heading }) => heading)].map((heading) => html`<th scope="col">${heading}</th>`)}
        <th scope="col" class="actions"><span class="visually-hidden">Actions</span></th>
      </tr></thead>
      ${repeat(all, ({ entry }) => entry.id, body)}
    </table>
  </div>`;
  const eraseAll = () =>
    deleteEntries(
      state,
      all.map(({ entry }) => entry),
    );
  return [
    card('Results', all.length > 0 ? table : note('None yet. A run is stored while it trains.'), {
      isPicture: false,
      tools:
        all.length > 0
          ? [
              all.length > 1
                ? quietButton('Delete all', () => confirmDeletion('every result', eraseAll))
                : nothing,
              html`<span class="own-csv"><button class="quiet" aria-label="CSV of Results" @click=${() => exportTable(everyRow)}>CSV</button></span>`,
            ]
          : nothing,
      caption:
        'Kept in this browser. Settings that differ have a column. Edit a name, or tick runs to compare them. Each row of the CSV has a link that reproduces it.',
    }),
    comparisonCard(tickedRows(state, all)),
  ];
}
