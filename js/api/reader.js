// Puts a user's images and drawings to a model. Errors count from one.

/** @import { Engine } from '../engine/load.js' */
/** @import { Drawing } from '../engine/wasm/simd/sdae.js' */
/** @import { DrawingAnswer, ImageAnswer } from './types.js' */

/** Puts `place` before the message of any error. @template T @param {string} place @param {() => T} work */
export function at(place, work) {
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

/** Refuses what a cast to bytes would silently change, such as pixels from 0 to 1. @param {ArrayLike<number>} image */
function asPixels(image) {
  if (image instanceof Uint8Array) return image;
  if (!Array.isArray(image) && !ArrayBuffer.isView(image)) throw new Error('must be a list of pixels');
  const pixels = new Uint8Array(image);
  const wrong = pixels.findIndex((byte, pixel) => byte !== image[pixel]);
  if (wrong >= 0)
    throw new Error(`pixel ${wrong + 1} must be a whole number from 0 to 255, not ${image[wrong]}`);
  return pixels;
}

/** The engine's copy of the model is freed when this is collected. */
export class Reader {
  #model;

  /** @param {Engine} engine @param {Uint8Array} file */
  constructor(engine, file) {
    this.#model = at('the model', () => engine.Model.load(file));
  }

  save() {
    return /** @type {Uint8Array<ArrayBuffer>} */ (this.#model.save());
  }

  /** @param {unknown} drawings @returns {(DrawingAnswer | null)[]} */
  drawings(drawings) {
    if (!Array.isArray(drawings)) throw new Error('expected a list of drawings, each a list of strokes');
    // A model that cannot read would otherwise make every drawing look blank.
    if (!this.#model.readImage(new Uint8Array(28 * 28).fill(255))) {
      throw new Error('the model is not a trained classifier of digits');
    }
    return drawings.map((strokes, index) => {
      const reading = at(`drawing ${index + 1}`, () => this.#model.read(asDrawing(strokes)));
      if (!reading) return null;
      const { digit, sure, probabilities } = reading;
      return { digit, sure, probability: probabilities[digit] };
    });
  }

  /** @param {ArrayLike<number>[]} images @returns {ImageAnswer[]} */
  images(images) {
    if (!Array.isArray(images)) throw new Error('expected a list of images, each a list of pixels');
    return images.map((image, index) => {
      const { name, names, probabilities } = at(`image ${index + 1}`, () =>
        this.#model.classify(asPixels(image)),
      );
      const byLabel = Object.fromEntries(names.map((label, output) => [label, probabilities[output]]));
      return { label: name, probability: byLabel[name], probabilities: byLabel };
    });
  }
}
