// The models that can read the pad.

import { visited } from '../state.js';
import { taskOf } from '../../runs/run.js';
import { StoredModel } from '../../runs/stored-model.js';

/** @import { Remote } from '../../runs/remote.js' */
/** @import { Drawing, Reading } from '../../../js/engine/wasm/simd/sdae.js' */
/** @typedef {{ key: string, name: string, model: Remote, isReady: boolean }} Reader */
/** What is on the pad: strokes, or the pixels of a test digit. @typedef {{ strokes: Drawing } | { pixels: Uint8Array }} Specimen */

/** @type {Reader} */
export const SHIPPED = {
  key: 'shipped',
  name: 'Shipped (precomputed)',
  model: new StoredModel('reader'),
  isReady: true,
};

/** The shipped model, and every classifier of the ten digits that has been started on this page. @returns {Reader[]} */
export function readers() {
  const trained = [...visited].flatMap(([id, { title, runs }]) =>
    runs
      .filter(
        ({ outline, recipe, hasStarted, error }) =>
          hasStarted && !error && recipe?.data?.set === 'mnist' && outline?.classes === 10,
      )
      .filter((run) => taskOf(run) === 'classify')
      .map((run, index) => ({
        key: index === 0 ? id : `${id}-${index + 1}`,
        name: id === 'draw' ? run.name : `${title}: ${run.name}`,
        model: run,
        isReady: run.stage?.task === 'classify',
      })),
  );
  return [SHIPPED, ...trained];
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
