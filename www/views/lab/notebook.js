// The Lab's finished runs. Only their numbers are kept, not their weights.

import { html } from 'lit/html.js';
import { taskOf } from '../../runs/run.js';
import { errorCard } from '../../widgets/curves.js';
import { fixed, scoreText } from '../../widgets/format.js';
import { quietButton } from '../../widgets/inputs.js';
import { card, seriesColor, swatch, table } from '../../widgets/layout.js';

/** @import { LessonState } from '../../lessons/state.js' */
/** @import { Run } from '../../runs/run.js' */
/** @typedef {Pick<Run, 'name' | 'history' | 'outline' | 'progress' | 'seconds'> & { text: string, gist: string, isShown: boolean }} Entry */

/** As many as there are colours. */
const MAX_SHOWN = 10;

/** @type {Entry[]} */
let entries = [];
let count = 0;
const recorded = new WeakSet();

/** @param {Run} run */
function gist({ recipe, outline }) {
  const sizes = [outline?.width, ...(recipe?.layers ?? []).map(({ units }) => units)].join('–');
  return `${sizes}; ${[...new Set(outline?.stages.map(({ kind }) => kind))].join(', ')}; seed ${recipe?.seed}`;
}

/** Adds the runs that have just finished. Those of a sweep have their own table. @param {LessonState} state */
export function record(state) {
  const [run, ...others] = state.runs;
  if (others.length > 0 || run.state !== 'done' || !run.progress?.updates || recorded.has(run)) return;
  recorded.add(run);
  const text = state.specs(state.made)[0].recipe;
  if (run.isReopened && entries.some((entry) => entry.text === text)) return;
  const { history, outline, progress, seconds } = run;
  entries.push({
    name: `Run ${++count}`,
    history,
    outline,
    progress,
    seconds,
    text,
    gist: gist(run),
    isShown: true,
  });
}

/** @param {LessonState} state */
export function notebookCards(state) {
  if (entries.length === 0) return [];
  const ticked = entries.filter(({ isShown }) => isShown);
  const shown = ticked.filter((entry) => taskOf(entry) === taskOf(ticked.at(-1))).slice(-MAX_SHOWN);
  /** @param {Entry} entry */
  function row(entry) {
    const edit = (/** @type {() => unknown} */ change) => () => {
      change();
      state.show({});
    };
    const toggle = edit(() => Object.assign(entry, { isShown: !entry.isShown }));
    const remove = edit(() => {
      entries = entries.filter((other) => other !== entry);
    });
    return [
      html`<label class="pick"><input type="checkbox" .checked=${entry.isShown} @change=${toggle} />${shown.includes(entry) ? swatch(seriesColor(shown.indexOf(entry))) : ''}${entry.name}</label>`,
      entry.gist,
      scoreText(entry.progress?.result?.validation),
      scoreText(entry.progress?.result?.test),
      fixed(entry.seconds, 1),
      [
        quietButton('Load', () =>
          state.set({ recipe: entry.text, sweep: '', values: '' }, { isUndoable: true }),
        ),
        quietButton('Remove', remove),
      ],
    ];
  }
  return [
    card(
      'Finished runs',
      table(['Run', 'What', 'Validation', 'Test', 'Seconds', 'Recipe'], entries.map(row)),
      { isPicture: false, caption: 'Since the page was loaded. Saved runs, below, has the weights.' },
    ),
    errorCard(shown, {
      title: 'Finished runs, overlaid',
      caption: 'The ticked runs that have the same task as the last of them.',
    }),
  ];
}
