// The visitor's corrections, kept in the browser.
import { changed } from '../../runs/changes.js';

/** @import { Drawing } from '../../../js/engine/wasm/simd/sdae.js' */
/** One that `isInsisted` is applied whatever it costs. @typedef {{ id: number, label: number, strokes: Drawing, isInsisted?: boolean }} Correction */

/** The name carries the format: a list of `Correction`, with coordinates from 0 to 1. */
const KEY = 'sdae-lab/corrections/1';
export const MAX_CORRECTIONS = 200;

export const corrections = {
  /** @type {Correction[]} */
  list: [],
  /** False once the browser has refused to store them. */
  isKept: true,
};

/**
 * Changes what is stored now, so that two tabs lose nothing, and at once, so that a reload loses nothing.
 * @param {(list: Correction[]) => Correction[]} change
 */
function edit(change) {
  corrections.list = change(corrections.list);
  try {
    if (corrections.isKept) {
      corrections.list = change(JSON.parse(localStorage.getItem(KEY) ?? '[]'));
      localStorage.setItem(KEY, JSON.stringify(corrections.list));
    }
  } catch {
    corrections.isKept = false;
  }
  changed();
}

/** @param {Drawing} drawing @param {number} label */
export function addCorrection(drawing, label) {
  // Four decimals are finer than any screen, and a third of the room.
  const strokes = /** @type {Drawing} */ (
    drawing.map((stroke) => stroke.map((point) => point.map((at) => Number(at.toFixed(4)))))
  );
  const correction = { id: Math.random(), label, strokes };
  // Naming the same drawing again replaces its label.
  edit((list) => [
    ...list.filter((old) => JSON.stringify(old.strokes) !== JSON.stringify(strokes)),
    correction,
  ]);
}

/** @param {Correction[]} unwanted */
export const removeCorrections = (unwanted) =>
  edit((list) => list.filter(({ id }) => !unwanted.some((one) => one.id === id)));

/** @param {Correction} wanted */
export const insistOn = (wanted) =>
  edit((list) => list.map((one) => (one.id === wanted.id ? { ...one, isInsisted: true } : one)));

// Reads what an earlier visit stored.
edit((list) => list);
