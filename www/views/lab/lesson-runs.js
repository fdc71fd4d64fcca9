// The runs that the lessons have stored, folded away under the Lab's own.
import { repeat } from 'lit/directives/repeat.js';
import { html, nothing } from 'lit/html.js';
import { fingerprintIn } from '../../../js/engine/fingerprint.js';
import { saveRuns, visited } from '../../lessons/state.js';
import { prefer } from '../../runs/keeper.js';
import { deleteSavedRuns, isFinal, savedFile, savedRuns } from '../../runs/saved-runs.js';
import { confirmFirst } from '../../widgets/dialog.js';
import { counted, fixed, percent, scoreText, whole } from '../../widgets/format.js';
import { quietButton } from '../../widgets/inputs.js';
import { saveFile } from '../../widgets/save.js';
import { measuredAt } from '../../widgets/scores.js';
import { explain, openFile } from './files.js';

/** @import { LessonState } from '../../lessons/state.js' */
/** @import { SavedRun } from '../../runs/saved-runs.js' */

const WHEN = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** @param {SavedRun[]} runs @param {string} what */
const confirmDeletion = (runs, what) =>
  confirmFirst(`Delete ${what}?`, 'This cannot be undone.', 'Delete', () =>
    deleteSavedRuns(runs.map(({ id }) => id)).then(saveRuns, explain(`delete ${what}`)),
  );

/** With the lesson's settings, so that runs that differ have different titles. @param {SavedRun} run */
function title({ view, name, recipe, address }) {
  const settings = [...new URLSearchParams(address.split('?')[1])]
    .filter(([setting]) => !['seed', 'data'].includes(setting))
    .map((pair) => pair.join(' '));
  const data = fingerprintIn(recipe) ? [`data ${fingerprintIn(recipe).slice(-4)}`] : [];
  return [`${view}: ${name}`, ...settings, `seed ${JSON.parse(recipe).seed ?? 1}`, ...data].join(', ');
}

/** @param {SavedRun} run */
function facts({ progress, savedAt, bytes }) {
  const { state, fraction, result, updates } = progress;
  const date = state === 'done' ? '' : measuredAt({ progress });
  return [
    isFinal(progress) ? (state === 'done' ? 'done' : 'diverged') : `${percent(fraction, 0)} trained`,
    `update ${whole(updates)}`,
    ...(result ? [`test error ${scoreText(result.test)} ${date}`.trim()] : []),
    WHEN.format(savedAt),
    `${fixed(bytes / 1e6, 1)} MB`,
  ].join(' · ');
}

/** Goes to the lesson, with this run and those that stood beside it. @param {SavedRun} run */
function returnTo(run) {
  visited.get(run.route)?.experiment.leave();
  visited.delete(run.route);
  for (const other of [...savedRuns.list.filter(({ address }) => address === run.address), run])
    prefer(other);
  location.hash = run.address;
}

/** @param {LessonState} state */
export function lessonRuns(state) {
  const runs = savedRuns.list
    .filter(({ route }) => route !== state.id)
    .sort((a, b) => title(a).localeCompare(title(b)));
  if (runs.length === 0) return nothing;
  /** @param {SavedRun} run */
  function row(run) {
    /** @param {string} verb @param {(file: Blob) => unknown} use */
    const withFile = (verb, use) =>
      quietButton(verb, () =>
        savedFile(run.id)
          .then(use)
          .catch(explain(`${verb.toLowerCase()} this run`)),
      );
    return html`<li>
      <p><b>${title(run)}</b><span class="note">${facts(run)}</span></p>
      <div class="row">
        ${quietButton('Go to lesson', () => returnTo(run))}
        ${withFile('Open', (file) => openFile(state, file, run.recipe))}
        ${withFile('Export', (file) => saveFile(title(run), 'safetensors', file))}
        ${quietButton('Delete', () => confirmDeletion([run], `“${title(run)}”`))}
      </div>
    </li>`;
  }
  return html`<details class="lesson-runs" data-testid="lesson-runs">
    <summary>${counted(runs.length, 'run')} from the lessons</summary>
    <ul class="saved">${repeat(runs, ({ id }) => id, row)}</ul>
    ${runs.length > 1 ? quietButton('Delete them all', () => confirmDeletion(runs, 'every run of the lessons')) : nothing}
  </details>`;
}
