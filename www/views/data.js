import { live } from 'lit/directives/live.js';
import { html, nothing } from 'lit/html.js';
import { describeData, subjectOf } from '../../js/engine/fingerprint.js';
import { visited } from '../lessons/state.js';
import { changed } from '../runs/changes.js';
import { downloadProgress } from '../runs/downloads.js';
import {
  classNamesOf,
  FASHION,
  findOwnData,
  keepOwnData,
  listOwnData,
  nameOfData,
  ownData,
  removeOwnData,
} from '../runs/own-data.js';
import { readSet } from '../runs/reading.js';
import { address } from '../widgets/address.js';
import { confirmFirst, showDialog } from '../widgets/dialog.js';
import { fixed, whole } from '../widgets/format.js';
import { choice, fieldValue, quietButton } from '../widgets/inputs.js';
import { bySize, card, keyFigures, note } from '../widgets/layout.js';
import { captionedTiles } from '../widgets/tiles.js';
import { draft, dropDraft, readFiles, reread } from './data/draft.js';
import { dropZone } from './data/drop-zone.js';
import { askForNames } from './data/naming.js';

/** @import { Lesson, LessonState } from '../lessons/state.js' */
/** @import { OwnSet } from '../runs/own-data.js' */
/** @import { Question } from '../../js/engine/wasm/readers/sdae.js' */
/** @import { Option } from '../widgets/format.js' */
/** @import { Draft } from './data/draft.js' */

const DROP_ZONE = dropZone(readFiles);
/** @type {Record<string, string>} */
const OPTION_NAMES = {
  label: 'Labels',
  white: 'Value of white',
  test: 'Test file',
  rows: 'Each row is',
  side: 'Side in pixels',
  limit: 'Images from each file',
};
/** @type {Option[]} */
const INKS = [
  ['', 'Automatic'],
  ['dark', 'Dark'],
  ['light', 'Light'],
  ['keep', 'Keep as it is'],
];
/** @type {Option[]} */
const SIDES = [
  ['', 'Automatic'],
  ...['16', '28', '32', '48', '64'].map((side) => /** @type {Option} */ ([side, side])),
];
const FASHION_CREDIT = html`Fashion-MNIST is by Han Xiao, Kashif Rasul and Roland Vollgraf, © 2017 Zalando SE, under the
  <a href="https://github.com/zalandoresearch/fashion-mnist/blob/master/LICENSE" rel="noreferrer">MIT licence</a>. These are its first 10,000 training images, and its test set.`;

/** The fetching of Fashion-MNIST for this view. @type {{ problem?: string } | undefined} */
let fetching;

listOwnData();
// Reading no files fetches the readers, which are then ready, and kept for offline use.
readSet([], {}).catch(() => {});
// Another tab may have stored or removed some.
addEventListener('focus', listOwnData);

/** Blank leaves it to the reader. Odd text is passed on, for the reader to refuse.
 * @param {string} option @param {string} typed */
function answer(option, typed) {
  const text = typed.trim();
  const isNumber = ['white', 'side', 'limit'].includes(option) && Number.isFinite(Number(text));
  reread({ [option]: text === '' ? undefined : isNumber ? Number(text) : text });
}

/** @param {Draft} from @param {string} option */
const answered = ({ options }, option) => `${options[/** @type {keyof typeof options} */ (option)] ?? ''}`;

/** @param {LessonState} state */
const awaitsFashion = ({ settings: { data } }) => data === FASHION.fingerprint && !ownData.sets.has(data);

/** @param {LessonState} state */
function react(state) {
  if (!awaitsFashion(state)) fetching = undefined;
  else if (!fetching) {
    const attempt = /** @type {{ problem?: string }} */ ({});
    fetching = attempt;
    findOwnData(FASHION.fingerprint).catch(({ message }) => {
      attempt.problem = message;
      changed();
    });
  }
}

/** @param {Draft} from */
function filesBeingRead({ files, progress = 0 }) {
  if (files.length > 4) return `${whole(progress)} of ${whole(files.length)} files`;
  return files.map(({ name }) => name).join(', ');
}

/** @param {LessonState} state @returns {[state: string, word: string, detail: string]} */
function statusOf(state) {
  if (draft?.reader) return ['loading', 'Reading', filesBeingRead(draft)];
  if (draft && !draft.set) return ['failed', 'Not read', draft.problem ? '' : 'there is a question below'];
  const readiness = ownData.isListed ? 'ready' : 'loading';
  if (draft) return [readiness, 'Preview', 'check that the pictures and labels look right'];
  if (awaitsFashion(state)) {
    const { received = 0, total } = downloadProgress() ?? {};
    const share = total ? `, ${fixed(received / 1e6, 1)} of ${fixed(total / 1e6, 1)} MB` : '';
    return fetching?.problem ? ['failed', 'Not loaded', ''] : ['loading', 'Loading', FASHION.name + share];
  }
  const { data } = state.settings;
  return [
    readiness,
    'Ready',
    `the lessons are on ${data ? (nameOfData(data) ?? 'data that is not here') : 'MNIST'}`,
  ];
}

/** @param {LessonState} of */
function status(of) {
  const [state, word, detail] = statusOf(of);
  return html`<div class="status" data-testid="status" data-state=${state}>
    <p><b role="status">${word}</b><span class="detail">${detail}</span></p>
  </div>`;
}

/** @param {Draft} from @param {Question} question */
const questionCard = (from, { doubt, option, choices }) =>
  html`<div class="question" data-testid="question">
    <p>${doubt}.</p>
    ${choice(
      OPTION_NAMES[option],
      choices.map((value) => [value, value]),
      answered(from, option),
      (value) => answer(option, value),
    )}
  </div>`;

/** @param {Draft} from */
const overrides = (from) =>
  html`<div class="form"><details>
    <summary>Read it another way</summary>
    <div class="overrides">${Object.entries(OPTION_NAMES).map(
      ([option, label]) =>
        html`<label class="field">${label}<input type="text" placeholder="automatic" .value=${answered(from, option)} @change=${(/** @type {Event} */ event) => answer(option, fieldValue(event))} /></label>`,
    )}
    ${note('Labels are in the first or last column, in one with a name or a number, or none. The test file is a name, or none to pool the files. A row is grey or rgba.')}</div>
  </details></div>`;

/** @param {OwnSet} set @param {unknown} actions */
function previewCard({ name, summary }, actions) {
  const { preview, labels, side, notes, fingerprint } = summary;
  const classes = classNamesOf(fingerprint) ?? summary.classes;
  // Long names need wider tiles.
  const [across, rows] = classes.some(({ length }) => length > 7)
    ? bySize([4, 3], [8, 2])
    : bySize([6, 4], [12, 2]);
  const captions = labels.slice(0, across * rows).map((label) => classes[label] ?? '');
  return card(
    name,
    [
      captionedTiles('The first images', preview, captions, across),
      keyFigures([
        ['Training images', whole(summary.train)],
        ['Test images', whole(summary.test)],
        ['Size', `${side} × ${side}`],
        ['Classes', classes.length > 0 ? `${classes.length}` : 'none'],
      ]),
      actions,
      html`<h3>${fingerprint === FASHION.fingerprint ? 'About it' : 'How it was read'}</h3>
        <ul class="note notes" data-testid="data-notes">
          ${(fingerprint === FASHION.fingerprint ? [FASHION_CREDIT] : notes).map((sentence) => html`<li>${sentence}</li>`)}
          ${classes.length > 0 ? html`<li>The classes are ${classes.join(', ')}.</li>` : nothing}
          <li>Its fingerprint is <code data-testid="fingerprint">${fingerprint}</code>.</li>
        </ul>`,
    ],
    { isPicture: false },
  );
}

/** Why these files are not the ones that the address asks for. @param {string} wanted @param {OwnSet} set */
function mismatch(wanted, { summary }) {
  if (!wanted || nameOfData(wanted) || wanted === summary.fingerprint) return nothing;
  const [asked, given] = [wanted, summary.fingerprint].map(subjectOf).map(describeData);
  const why =
    asked === given
      ? 'The sizes agree, but some pixels, labels or class names differ. Was it transposed?'
      : `That had ${asked}, and this has ${given}.`;
  return html`<p class="notice" data-testid="mismatch">This is not the data that the link was made on. ${why} You can use it, but the results will differ.</p>`;
}

/** @param {LessonState} state @param {Draft} from */
function draftCards(state, from) {
  const { set, options, problem, reader } = from;
  function use() {
    if (!set || reader) return;
    keepOwnData(set);
    // A copy in other ink has the same fingerprint, and takes its place.
    for (const run of [...visited.values()].flatMap(({ experiment }) => experiment.runs)) {
      const { fingerprint, ink } = run.recipe?.data ?? {};
      if (fingerprint === set.summary.fingerprint && ink !== set.summary.ink) run.move();
    }
    dropDraft();
    state.useData(set.summary.fingerprint);
  }
  const actions = html`<div class="row">
      <button class="primary" data-testid="use-data" aria-disabled=${reader ? 'true' : 'false'} @click=${use}>Use this data</button>
      <button @click=${dropDraft}>Cancel</button>
    </div>
    ${choice('Side', SIDES, answered(from, 'side'), (value) => answer('side', value))}
    ${choice('Ink', INKS, answered(from, 'ink'), (value) => answer('ink', value))}
    <div><label class="pick"><input type="checkbox" .checked=${live(Boolean(options.transpose))} @change=${() => reread({ transpose: !options.transpose })} />Transpose the images</label></div>`;
  return [
    problem
      ? html`<p class="notice" role="alert" data-testid="failure">Could not read the files: ${problem}.</p>`
      : nothing,
    from.questions.map((question) => questionCard(from, question)),
    set
      ? [mismatch(state.settings.data, set), previewCard(set, actions)]
      : html`<div class="row"><button @click=${dropDraft}>Cancel</button></div>`,
    overrides(from),
  ];
}

/** @param {LessonState} state */
function inUse(state) {
  const { data } = state.settings;
  const set = ownData.sets.get(data);
  if (awaitsFashion(state)) {
    function retry() {
      fetching = undefined;
      changed();
    }
    return fetching?.problem
      ? html`<p class="notice" role="alert" data-testid="failure">${fetching.problem} <button @click=${retry}>Retry</button></p>`
      : nothing;
  }
  if (!set) {
    return data && ownData.isListed
      ? html`<p class="notice">The link needs ${describeData(subjectOf(data))}. Load the same files, or choose other data below.</p>`
      : nothing;
  }
  const onward = html`<div class="row">
    <a class="button" href=${address('filters')}>Learn its filters →</a>
    <a class="button" href=${address('lab')}>Open the Lab →</a>
    ${quietButton('Rename', () => askForNames(set))}
  </div>`;
  return previewCard(set, onward);
}

/** @param {LessonState} state @param {OwnSet} set */
function confirmRemoval(state, { name, summary }) {
  function remove() {
    if (state.settings.data === summary.fingerprint) state.useData('');
    removeOwnData(summary.fingerprint).catch((error) =>
      showDialog(`Could not remove ${name}`, note(error.message)),
    );
  }
  confirmFirst(
    `Remove ${name} from this browser?`,
    summary.fingerprint === FASHION.fingerprint
      ? 'Saved runs on it stay, and it is fetched again when it is needed.'
      : 'Your files are not touched. Saved runs on it stay, and reopen once you load the files again.',
    'Remove',
    remove,
  );
}

/** @param {LessonState} state */
function setsCard(state) {
  /** @param {string} fingerprint @param {string} name @param {unknown} [more] @param {unknown} [tool] */
  const row = (fingerprint, name, more, tool) =>
    html`<li>
      <label class="pick">
        <input type="radio" name="data" .checked=${live(state.settings.data === fingerprint)} @change=${() => state.useData(fingerprint)} />
        <span><b>${name}</b><span class="note">${describeData(subjectOf(fingerprint))}${more}</span></span>
      </label>
      ${tool}
    </li>`;
  const rows = [...new Set([FASHION.fingerprint, ...ownData.sets.keys()])].map((fingerprint) => {
    const set = ownData.sets.get(fingerprint);
    if (!set) return row(fingerprint, FASHION.name, '; clothes, by Zalando Research; fetched when chosen');
    const remove = quietButton('Remove', () => confirmRemoval(state, set));
    return row(fingerprint, set.name, `; ${fixed(Math.max(0.1, set.file.size / 1e6), 1)} MB`, remove);
  });
  return card('Data in use', html`<ul class="sets">${row('', 'MNIST')}${rows}</ul>`, {
    isPicture: false,
    caption: ownData.problem
      ? html`<span class="warning" role="status" data-testid="storage">${ownData.problem}</span>`
      : 'Data that you use is stored in this browser only, until you remove it.',
  });
}

/** @type {Lesson} */
export default {
  text: [
    'The lessons and the Lab can run on Fashion-MNIST, or on images of your own, with up to 100 classes or no labels.',
    'Give PNG or JPEG pictures, in a folder or a zip. Each subfolder is a class, and folders named train and test are the split. Pictures of any size or colour become small, square and grey.',
    'NumPy arrays, IDX files and CSV tables with one image a row are read too. If there is no test set, some images are held out as one.',
    'The files are read on this device, and nothing leaves it.',
  ],
  controls: {},
  runs: () => [],
  hasOwnSeed: true,
  choosesData: true,
  react,
  figure: (state) => [
    DROP_ZONE,
    status(state),
    draft ? draftCards(state, draft) : inUse(state),
    setsCard(state),
  ],
};
