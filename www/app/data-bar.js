// Says which data a view is on, when that may not be MNIST, and offers the way back.
import { html, nothing } from 'lit/html.js';
import { describeData } from '../../js/engine/fingerprint.js';
import { listOwnData, nameOfData, ownData } from '../runs/own-data.js';
import { address } from '../widgets/address.js';
import { quietButton } from '../widgets/inputs.js';

/** @import { LessonState } from '../lessons/state.js' */

let isListing = false;

/** @param {LessonState} state */
function changes({ experiment: { runs }, isStale }) {
  const all = isStale ? [] : [...new Set(runs.flatMap((run) => run.changes))];
  if (all.length === 0) return nothing;
  return html`<details><summary>Adjusted to fit it</summary><ul>${all.map((change) => html`<li>${change}</li>`)}</ul></details>`;
}

/** @param {LessonState} state */
export function dataBar(state) {
  const { chosen, refusal } = state.choice(state.settings);
  if (!chosen.fingerprint) return nothing;
  if (!isListing) listOwnData();
  isListing = true;
  const name = nameOfData(chosen.fingerprint);
  const isMissing = ownData.isListed && !name;
  const others = isMissing && !refusal ? [...ownData.sets.values()] : [];
  const words = refusal
    ? html`<b>Not on your data.</b> ${refusal}`
    : isMissing
      ? html`<b>Made on data that is not here.</b> ${others.length > 0 ? 'Yours has another fingerprint, so its results would differ.' : ''}`
      : html`<b>Your data: ${name}.</b> ${describeData(chosen)}.`;
  return html`<div class="data-bar" data-testid="data-in-use">
    <p>${words}</p>
    <div class="row">
      ${others.map(({ name, summary }) => quietButton(`Use ${name} instead`, () => state.useData(summary.fingerprint)))}
      <a class="button quiet" href=${address('data', { data: chosen.fingerprint })}>${isMissing ? 'Load its files' : 'Change'}</a>
      ${quietButton(refusal ? 'Use MNIST everywhere' : 'Back to MNIST', () => state.useData(''))}
    </div>
    ${changes(state)}
  </div>`;
}
