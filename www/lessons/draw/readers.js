// The models that can read the pad.

import { taskOf } from '../../runs/run.js';
import { SavedModel } from '../../runs/saved-model.js';
import { savedRuns } from '../../runs/saved-runs.js';
import { shippedModel } from '../../runs/stored-model.js';
import { visited } from '../state.js';

/** @import { Remote } from '../../runs/remote.js' */
/** @import { Drawing, Reading } from '../../../js/engine/wasm/simd/sdae.js' */
/** @typedef {{ key: string, name: string, model: Remote, isReady: boolean }} Reader */
/** What is on the pad: strokes, or the pixels of a test digit. @typedef {{ strokes: Drawing } | { pixels: Uint8Array }} Specimen */

/** @type {Reader} */
export const SHIPPED = {
  key: 'shipped',
  name: 'Shipped (precomputed)',
  model: shippedModel('reader'),
  isReady: true,
};

/** Larger ones are opened only when they are chosen. */
const MAX_EAGER_BYTES = 30e6;
/** By the id and the time of the saved run. @type {Map<string, SavedModel>} */
const savedModels = new Map();

/** For each view that shows nothing trained, the best digit classifier that it last showed. */
function savedClassifiers() {
  const all = savedRuns.list.filter(({ route, recipe, progress, isDismissed }) => {
    if (
      visited.get(route)?.experiment.hasStarted ||
      isDismissed ||
      progress.result?.test?.mistakes === undefined
    )
      return false;
    const { set = 'mnist', classes, fingerprint } = JSON.parse(recipe).data ?? {};
    return set === 'mnist' && !classes && !fingerprint;
  });
  const errorOf = (/** @type {(typeof all)[0]} */ run) => run.progress.result?.test?.error ?? 1;
  return [...new Set(all.map(({ route }) => route))].map((route) => {
    const { address } = all.find((run) => run.route === route) ?? {};
    const [run] = all.filter((run) => run.address === address).sort((a, b) => errorOf(a) - errorOf(b));
    return { ...run, stamp: `${run.id} ${run.savedAt}` };
  });
}

/** Opens the saved readers that are wanted, and closes the others. @param {string} chosen @param {boolean} hasSpecimen */
export function keepReadersOpen(chosen, hasSpecimen) {
  const listed = savedClassifiers();
  for (const [stamp, model] of savedModels) {
    if (listed.some((run) => run.stamp === stamp)) continue;
    model.close();
    savedModels.delete(stamp);
  }
  for (const run of listed) {
    const model = savedModels.get(run.stamp) ?? new SavedModel(run);
    savedModels.set(run.stamp, model);
    if (run.route === chosen || (hasSpecimen && run.bytes < MAX_EAGER_BYTES)) model.open();
  }
}

/** The shipped model, and each view's best classifier of the ten digits, started here or saved. @returns {Reader[]} */
export function readers() {
  const trained = [...visited].flatMap(([id, { title, experiment }]) => {
    const all = experiment.runs
      .filter(
        ({ outline, recipe, hasStarted, error }) =>
          hasStarted && !error && recipe?.data?.set === 'mnist' && outline?.classes === 10,
      )
      .filter((run) => taskOf(run) === 'classify');
    // Until all have scores, the first is the one that a lesson is about.
    const [run] = experiment.isOver ? all.sort((a, b) => (a.score?.error ?? 1) - (b.score?.error ?? 1)) : all;
    return run
      ? [
          {
            key: id,
            name: id === 'draw' ? run.name : `${title}: ${run.name}`,
            model: run,
            isReady: run.stage?.task === 'classify',
          },
        ]
      : [];
  });
  const saved = savedClassifiers().flatMap(({ stamp, route, view, name }) => {
    const model = savedModels.get(stamp);
    return model && !model.error ? [{ key: route, name: `${view}: ${name}`, model, isReady: true }] : [];
  });
  return [SHIPPED, ...trained, ...saved];
}

/** @param {Remote} model @param {Specimen | undefined} specimen @returns {Reading | undefined} */
export function read(model, specimen) {
  // Asking about a blank too empties the slot, so that the next digit never starts with the last one's answer.
  const reading =
    specimen && 'pixels' in specimen
      ? model.peek('readImage', [specimen.pixels], 'reading')
      : model.peek('read', [specimen?.strokes ?? []], 'reading');
  return specimen && reading;
}
