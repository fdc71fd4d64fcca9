// Keeps the notebook in step with the Lab's runs, and joins the two into rows.
import { pointedAt } from '../../../js/engine/fingerprint.js';
import { canonical, recipeJson } from '../../../js/engine/recipes.js';
import { PRESET_NAMES, preset } from '../../lessons/presets.js';
import { writeSettings } from '../../lessons/settings.js';
import { saveRuns } from '../../lessons/state.js';
import {
  beginEntry,
  entryId,
  notebook,
  removeEntries,
  syncNotebook,
  updateEntry,
} from '../../runs/notebook.js';
import { deleteSavedRuns, keyOf, refreshSavedRuns, savedRuns } from '../../runs/saved-runs.js';
import { address, parseAddress } from '../../widgets/address.js';
import { nameOf, parseRecipe } from './fields.js';
import { NO_SWEEP } from './sweep.js';

/** @import { Progress } from '../../../js/engine/wasm/simd/sdae.js' */
/** @import { LessonState } from '../../lessons/state.js' */
/** @import { Entry } from '../../runs/notebook.js' */
/** @import { Run } from '../../runs/run.js' */
/** @import { SavedRun } from '../../runs/saved-runs.js' */
/** A run that is stored, or on show, or both. @typedef {Entry['runs'][0] & { entry: Entry, progress: Progress, saved?: SavedRun, live?: Run }} Row */

/** Runs are deleted before their entries, so in this order no deleted run looks like one without an entry. */
const catchUp = () => syncNotebook().then(refreshSavedRuns);
catchUp();
// Another tab may have stored or deleted some.
addEventListener('focus', catchUp);

const PRESETS = new Map(PRESET_NAMES.map((name) => [canonical(recipeJson(preset(name))), name]));

/** @param {string} recipe JSON */
export const presetIn = (recipe) => PRESETS.get(canonical(recipe));

/** @param {string} recipe JSON */
function gist(recipe) {
  const units = parseRecipe(recipe)?.layers?.map((/** @type {any} */ layer) => layer.units) ?? [];
  return presetIn(recipe) ?? (units.length > 0 ? `${units.join('–')} units` : 'no hidden layer');
}

/** @param {Entry['runs']} runs @param {string} hash of the view that made them */
function begin(runs, hash) {
  const { query } = parseAddress(hash);
  const swept = ['sweep', 'sweep2'].flatMap((name) => query.get(name) || []).map(nameOf);
  if (runs.length > 1)
    beginEntry((number) => `Sweep ${number}: ${swept.join(' and ')}`, { runs, address: hash });
  else beginEntry((number) => `Run ${number}: ${gist(runs[0].recipe)}`, { runs });
}

/** The Lab's stored runs that have no entry, oldest first. @param {LessonState} state */
function strays({ id }) {
  const claimed = new Set([...notebook.entries.values()].flatMap(({ runs }) => runs.map(({ key }) => key)));
  const found = savedRuns.list.filter(({ route, key }) => route === id && !claimed.has(key));
  return [...new Map(found.toReversed().map((run) => [run.key, run])).values()];
}

let isAdopting = false;

/** Those that were made at one address were a sweep. @param {LessonState} state */
async function adoptStrays(state) {
  isAdopting = true;
  await catchUp();
  const runs = strays(state);
  for (const hash of new Set(runs.map((run) => run.address))) {
    const together = runs.filter((run) => run.address === hash);
    begin(
      together.map(({ key, name, recipe }) => ({ key, name, recipe })),
      hash,
    );
  }
  isAdopting = false;
}

/** The settings with which each experiment was last entered. @type {WeakMap<object, object>} */
const entered = new WeakMap();

/** Gives an entry to the runs on show once they have begun, and to any stored run that has none. @param {LessonState} state */
export function record(state) {
  const { made, data, lesson, experiment } = state;
  if (!notebook.isListed || experiment.isLeft) return;
  if (entered.get(experiment) !== made && experiment.runs.some((run) => run.progress?.updates)) {
    entered.set(experiment, made);
    // Two cells of a sweep may be one recipe, as when the stage that they differ in is off.
    const runs = state
      .specs(made)
      .map(({ name, recipe }) => ({ key: keyOf(state.id, recipe), name, recipe }))
      .filter(({ key }, at, all) => all.findIndex((run) => run.key === key) === at);
    // The recipe names its data, so that the entry opens on that, whatever is in use.
    const pinned = { ...made, recipe: pointedAt(made.recipe, data.fingerprint), data: '' };
    const hash = address(state.id, writeSettings(lesson, pinned));
    const entry = notebook.entries.get(idOnShow(state));
    if (!entry) begin(runs, hash);
    else if (entry.address) updateEntry({ ...entry, address: hash });
  }
  if (!isAdopting && strays(state).length > 0) adoptStrays(state);
}

/** @param {LessonState} state */
const keysOnShow = ({ experiment }) => [...new Set(experiment.runs.map((run) => run.keeper?.key ?? ''))];
/** @param {LessonState} state */
const idOnShow = (state) => entryId(keysOnShow(state).map((key) => ({ key })));

/** The entries that have anything to show, newest first. @param {LessonState} state */
export function entriesOf(state) {
  // One recipe has one course, so of several stored runs only the furthest matters.
  const stored = new Map(
    savedRuns.list.toSorted((a, b) => a.progress.updates - b.progress.updates).map((run) => [run.key, run]),
  );
  const shown = new Map(
    state.experiment.runs.filter((run) => run.progress?.updates).map((run) => [run.keeper?.key, run]),
  );
  const shownId = idOnShow(state);
  return [...notebook.entries.values()]
    .sort((a, b) => b.number - a.number)
    .map((entry) => {
      /** @type {Row[]} */
      const rows = entry.runs.flatMap((run) => {
        const [saved, onShow] = [stored.get(run.key), shown.get(run.key)];
        const live = (onShow?.progress?.updates ?? 0) >= (saved?.progress.updates ?? 0) ? onShow : undefined;
        const progress = live?.progress ?? saved?.progress;
        return progress
          ? [{ ...run, name: entry.address ? run.name : entry.name, entry, progress, saved, live }]
          : [];
      });
      return { entry, rows, isOnShow: entry.id === shownId };
    })
    .filter(({ rows }) => rows.length > 0);
}

/** In the order of ticking. @param {LessonState} state @returns {Row[]} */
export function tickedRows(state, entries = entriesOf(state)) {
  const rows = entries.flatMap(({ rows }) => rows);
  return state.display.ticked.flatMap(
    (/** @type {string} */ key) => rows.find((row) => row.key === key) ?? [],
  );
}

/** @param {Entry} entry @param {string | undefined} key of one of its runs @param {string} name */
export const rename = (entry, key, name) =>
  updateEntry(
    entry.address && key
      ? { ...entry, runs: entry.runs.map((run) => (run.key === key ? { ...run, name } : run)) }
      : { ...entry, name },
  );

/** The names of the other entries that have this run. @param {Row} row */
export const sharersOf = ({ entry, key }) =>
  [...notebook.entries.values()]
    .filter(({ id, runs }) => id !== entry.id && runs.some((run) => run.key === key))
    .map(({ name }) => name);

/** Deletes runs, and takes them off the screen. @param {LessonState} state @param {string[]} keys @param {Entry[]} [entries] to go with them */
export async function deleteRuns(state, keys, entries = []) {
  async function erase() {
    await deleteSavedRuns(savedRuns.list.filter(({ key }) => keys.includes(key)).map(({ id }) => id));
    removeEntries(entries);
  }
  const isOnShow = keysOnShow(state).some((key) => keys.includes(key));
  await (isOnShow ? state.whileClosed(erase) : erase());
  // A run that found no room may fit now.
  saveRuns();
}

/** A run that another entry shares stays. @param {LessonState} state @param {Entry[]} entries */
export function deleteEntries(state, entries) {
  const ids = entries.map(({ id }) => id);
  const keysOf = (/** @type {Entry[]} */ some) => some.flatMap(({ runs }) => runs.map(({ key }) => key));
  const shared = new Set(keysOf([...notebook.entries.values()].filter(({ id }) => !ids.includes(id))));
  const isSweepOnShow = entries.some(({ id, address }) => address && id === idOnShow(state));
  // Its shared runs would otherwise begin it again.
  if (isSweepOnShow)
    state.open({ ...NO_SWEEP, recipe: pointedAt(state.made.recipe, state.data.fingerprint) });
  return deleteRuns(
    state,
    keysOf(entries).filter((key) => !shared.has(key)),
    entries,
  );
}
