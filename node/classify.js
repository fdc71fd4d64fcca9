import { readFileSync } from 'node:fs';
import { engine } from './engine.js';

/** @import { Drawing } from '../www/engine/wasm/simd/sdae.js' */

const SHIPPED_MODEL = new URL('../www/models/reader.safetensors', import.meta.url);

/** Puts `place` before the message of any error. @template T @param {string} place @param {() => T} work */
function at(place, work) {
  try {
    return work();
  } catch (cause) {
    throw new Error(`${place}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** Checks the nesting; the engine checks the numbers. @param {unknown} strokes @returns {Drawing} */
function asDrawing(strokes) {
  if (!Array.isArray(strokes)) throw new Error('must be a list of strokes');
  strokes.forEach((points, stroke) => {
    if (!Array.isArray(points)) throw new Error(`stroke ${stroke + 1} must be a list of [x, y] points`);
    const wrong = points.findIndex(
      (point) => !Array.isArray(point) || point.length !== 2 || point.some((n) => typeof n !== 'number'),
    );
    if (wrong >= 0) throw new Error(`stroke ${stroke + 1}, point ${wrong + 1} must be two numbers, [x, y]`);
  });
  return strokes;
}

/**
 * Reads drawings as the pad does. Errors count drawings, strokes and points from one.
 * @param {string} drawingsJson a list of drawings, each a list of strokes, each a list of `[x, y]` with y down
 * @param {Uint8Array} [modelBytes] a model file; by default the one that the page ships
 * @returns {({ digit: number, sure: boolean, probability: number } | null)[]} null for a blank or a single tap
 */
export function classify(drawingsJson, modelBytes = readFileSync(SHIPPED_MODEL)) {
  const drawings = at('the drawings are not valid JSON', () => JSON.parse(drawingsJson));
  if (!Array.isArray(drawings))
    throw new Error('the JSON must be a list of drawings, each a list of strokes');
  const model = at('the model', () => engine.Model.load(modelBytes));
  try {
    // A model that cannot read would otherwise make every drawing look blank.
    if (!model.readImage(new Uint8Array(28 * 28).fill(255))) {
      throw new Error('the model is not a trained classifier of digits');
    }
    return drawings.map((strokes, index) => {
      const reading = at(`drawing ${index + 1}`, () => model.read(asDrawing(strokes)));
      if (!reading) return null;
      const { digit, sure, probabilities } = reading;
      return { digit, sure, probability: probabilities[digit] };
    });
  } finally {
    model.free();
  }
}
