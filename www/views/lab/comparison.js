// The learning curves of the ticked runs, on one chart.
import { nothing } from 'lit/html.js';
import { Run, taskOf } from '../../runs/run.js';
import { savedFile } from '../../runs/saved-runs.js';
import { errorCard } from '../../widgets/curves.js';
import { listed } from '../../widgets/format.js';
import { settingColumns } from './columns.js';

/** @import { Row } from './entries.js' */

/** As many as there are colours. */
const MAX_SHOWN = 10;

/** Stored runs, opened only to read their curves. @type {Map<string, Run>} */
const readings = new Map();

/** @param {Row} row */
const stampOf = ({ saved, live }) => (saved && !live ? `${saved.id} ${saved.savedAt}` : '');

/** Reads the curves of the ticked runs that are not on show, and frees their workers again. @param {Row[]} rows */
export function readCurves(rows) {
  for (const [stamp, run] of readings) {
    const isWanted = rows.some((row) => stampOf(row) === stamp);
    if (!isWanted || run.isOpen) run.close();
    if (!isWanted) readings.delete(stamp);
  }
  for (const row of rows.slice(-MAX_SHOWN)) {
    const [stamp, { saved }] = [stampOf(row), row];
    if (!stamp || !saved || readings.has(stamp)) continue;
    const run = new Run(row.name, row.recipe, readings, { file: () => savedFile(saved.id) });
    readings.set(stamp, run);
    run.open();
  }
}

/** @param {Row[]} ticked in the order of ticking */
export function comparisonCard(ticked) {
  if (ticked.length === 0) return nothing;
  const read = ticked.slice(-MAX_SHOWN).flatMap((row) => {
    const run = row.live ?? readings.get(stampOf(row));
    return run ? [{ row, name: row.name, history: run.history, outline: run.outline, error: run.error }] : [];
  });
  const task = taskOf(read.findLast(({ outline }) => outline));
  const shown = read.filter((run) => !run.error && taskOf(run) === task);
  const differences = settingColumns(shown.map(({ row }) => row))
    .map(({ heading }) => heading)
    .filter((heading) => !/^(measure\.|Preset)/.test(heading));
  // A sweep is judged on validation data alone.
  const isSwept = shown.some(({ row }) => row.entry.address);
  const caption = [
    differences.length > 0 && `They differ in ${listed(differences)}.`,
    differences.length > 1 && 'A gap cannot be put down to any one of these.',
    read.some((run) => run.outline && taskOf(run) !== task) &&
      'Classifiers and autoencoders have no error in common, so only those like the last that you ticked are drawn.',
    ticked.length > MAX_SHOWN && `Only the last ${MAX_SHOWN} are drawn.`,
    ...read.map(({ name, error }) => error && `${name}: ${error.message}`),
  ];
  return errorCard(shown, {
    title: `Comparison on ${isSwept ? 'validation' : 'test'} examples`,
    parts: isSwept ? ['validation'] : undefined,
    caption: caption.filter(Boolean).join(' '),
  });
}
