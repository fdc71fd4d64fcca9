// A trained network, and the checks on what a user asks it. Errors count from one.
import { dataFiles, dialReader } from '#platform';
import { at } from '../engine/errors.js';
import { readFiles } from '../engine/reading.js';
import { closeModel, openModel } from './open-models.js';

/** @import { Connection } from '../engine/connection.js' */
/** @import { Drawing, Recipe, Tiles } from '../engine/wasm/simd/sdae.js' */
/** @import { DrawingAnswer, ImageAnswer, ImageFiles, SampleOptions } from './types.js' */

/** Examples in one message to the engine. */
const BATCH = 500;
const USUAL_SAMPLES = 100;

/** Checks the nesting; the engine checks the numbers. @param {unknown} strokes @returns {Drawing} */
function asDrawing(strokes) {
  if (!Array.isArray(strokes)) throw new Error('must be a list of strokes');
  // A copy, since a framework's proxy cannot be sent to the engine.
  return Array.from(strokes, (points, stroke) => {
    if (!Array.isArray(points)) throw new Error(`stroke ${stroke + 1} must be a list of [x, y] points`);
    const wrong = points.findIndex(
      (point) => !Array.isArray(point) || point.length !== 2 || point.some((n) => typeof n !== 'number'),
    );
    if (wrong >= 0) throw new Error(`stroke ${stroke + 1}, point ${wrong + 1} must be two numbers, [x, y]`);
    return points.map(([x, y]) => [x, y]);
  });
}

/** Refuses what a cast to bytes would silently change, such as pixels from 0 to 1. @param {ArrayLike<number>} image */
function asPixels(image) {
  // A copy, since a view would take its whole buffer to the engine with it.
  if (image instanceof Uint8Array) return new Uint8Array(image);
  if (!Array.isArray(image) && !ArrayBuffer.isView(image)) throw new Error('must be a list of pixels');
  const pixels = new Uint8Array(image);
  const wrong = pixels.findIndex((byte, pixel) => byte !== image[pixel]);
  if (wrong >= 0)
    throw new Error(`pixel ${wrong + 1} must be a whole number from 0 to 255, not ${image[wrong]}`);
  return pixels;
}

/** Each has a buffer of its own. @template {Uint8Array | Float32Array} Values @param {Values} values @param {number} width */
const rowsOf = (values, width) =>
  Array.from(
    { length: values.length / width },
    (_, row) => /** @type {Values} */ (values.slice(row * width, (row + 1) * width)),
  );

/** @param {Tiles} tiles */
const imagesOf = ({ pixels, side }) => rowsOf(pixels, side * side);

/** @param {Uint8Array[]} images @param {number} width @param {number} first the number of the first, for errors */
function joined(images, width, first) {
  const pixels = new Uint8Array(images.length * width);
  for (const [index, image] of images.entries()) {
    if (image.length !== width)
      throw new Error(`image ${first + index}: this model takes ${width} pixels, not ${image.length}`);
    pixels.set(image, index * width);
  }
  return pixels;
}

/** The number that the engine knows a class by. @param {string | number} label @param {Recipe} recipe */
function labelNamed(label, { data }) {
  const names = data?.class_names ?? Array.from({ length: 100 }, (_, number) => `${number}`);
  if (names.includes(`${label}`)) return names.indexOf(`${label}`);
  throw new Error(`this model has no class "${label}"${data?.class_names ? ` (${names.join(', ')})` : ''}`);
}

/** It comes from `train`, `resume` or `loadModel`. */
export class Model {
  /** @type {Uint8Array<ArrayBuffer> | undefined} */
  #file;

  /** @param {Uint8Array<ArrayBuffer>} file @param {Recipe} recipe */
  constructor(file, recipe) {
    this.#file = file;
    /** With its defaults filled in. */
    this.recipe = recipe;
  }

  #open() {
    if (!this.#file) throw new Error('this model has been disposed of');
    return openModel(this.#file);
  }

  /**
   * @template T, Answer
   * @param {T[]} examples
   * @param {(engine: Connection, id: number, batch: T[], first: number) => Promise<Answer[]>} ask
   */
  async #inBatches(examples, ask) {
    const answers = [];
    for (let start = 0; start < Math.max(1, examples.length); start += BATCH) {
      const { engine, id } = this.#open();
      answers.push(...(await ask(engine, id, examples.slice(start, start + BATCH), start + 1)));
    }
    return answers;
  }

  /**
   * @param {ArrayLike<number>[]} images each row after row, from 0 (background) to 255 (ink)
   * @returns {Promise<ImageAnswer[]>}
   */
  async classifyImages(images) {
    if (!Array.isArray(images)) throw new Error('expected a list of images, each a list of pixels');
    return this.#inBatches(images, async (engine, id, batch, first) => {
      const pixels = Array.from(batch, (image, index) => at(`image ${first + index}`, () => asPixels(image)));
      return (await engine.call('classifyImages', id, pixels, first)).map(
        ({ name, names, probabilities }) => {
          const byLabel = Object.fromEntries(names.map((label, output) => [label, probabilities[output]]));
          return { label: name, probability: byLabel[name], probabilities: byLabel };
        },
      );
    });
  }

  /**
   * Reads digits as the page's pad does.
   * @param {Drawing[]} drawings each a list of strokes, each a list of `[x, y]` with y down, in any unit
   * @returns {Promise<(DrawingAnswer | null)[]>} null for a blank or a single tap
   */
  async classifyDrawings(drawings) {
    if (!Array.isArray(drawings)) throw new Error('expected a list of drawings, each a list of strokes');
    return this.#inBatches(drawings, (engine, id, batch, first) => {
      const checked = Array.from(batch, (strokes, index) =>
        at(`drawing ${first + index}`, () => asDrawing(strokes)),
      );
      return engine.call('readDrawings', id, checked, first);
    });
  }

  /**
   * Makes new images with a diffusion model or a variational autoencoder.
   * @param {SampleOptions} [options]
   * @returns {Promise<Uint8Array[]>} each row after row, from 0 to 255
   */
  async sample({ count = USUAL_SAMPLES, label, steps, seed, ...others } = {}) {
    for (const name in others) throw new TypeError(`there is no option "${name}"`);
    for (const [name, value = 0] of Object.entries({ count, steps, seed })) {
      if (value !== value >>> 0) throw new Error(`${name} must be a whole number, not ${value}`);
    }
    const asked = { count, steps, seed, label: label === undefined ? label : labelNamed(label, this.recipe) };
    return imagesOf((await this.#ask('sample', asked)).images);
  }

  /**
   * Each image as it is given, through the autoencoder.
   * @param {ArrayLike<number>[] | ImageFiles} images as for `classifyImages`, or files of them
   * @returns {Promise<Uint8Array[]>}
   */
  restore(images) {
    return this.#onImages(images, async (pixels) => imagesOf(await this.#ask('rebuild', pixels)));
  }

  /**
   * Each image's top code. A classifier's is the last layer below its head.
   * @param {ArrayLike<number>[] | ImageFiles} images as for `classifyImages`, or files of them
   * @returns {Promise<Float32Array[]>}
   */
  encode(images) {
    return this.#onImages(images, async (pixels) => {
      const { values, units } = await this.#ask('encode', pixels);
      return rowsOf(values, units);
    });
  }

  /**
   * @template Answer
   * @param {ArrayLike<number>[] | ImageFiles} given
   * @param {(pixels: Uint8Array) => Promise<Answer[]>} ask about a batch
   */
  async #onImages(given, ask) {
    const { width } = await this.#ask('outline');
    const isList = Array.isArray(given);
    return this.#inBatches(
      isList ? given : await this.#read(given, Math.sqrt(width)),
      async (_engine, _id, batch, first) => {
        if (batch.length === 0) return [];
        const images = Array.from(batch, (image, index) =>
          at(`image ${first + index}`, () => asPixels(image)),
        );
        const pixels = joined(images, width, first);
        return ask(isList && this.recipe.data?.ink ? await this.#ask('asTrained', pixels) : pixels);
      },
    );
  }

  /** @param {ImageFiles} files @param {number} side the model's, which pictures are scaled to */
  async #read(files, side) {
    if (!files?.data) throw new Error('expected a list of images, each a list of pixels, or { data }');
    const { data, read, onNotes, ...others } = files;
    for (const name in others) throw new TypeError(`there is no option "${name}"`);
    const { set, ink } = this.recipe.data ?? {};
    const manner = { options: read, pictureSide: Math.max(2, Math.round(side)) };
    const found = await readFiles(dialReader, await dataFiles(data), manner, 'readWhole', { set, ink });
    onNotes?.(found.notes);
    return imagesOf(found.tiles);
  }

  /** @param {string} method @param {unknown[]} args */
  async #ask(method, ...args) {
    const { engine, id } = this.#open();
    return (await engine.call('ask', id, method, args)).value;
  }

  /** The bytes of a safetensors file, in float32. @returns {Promise<Uint8Array<ArrayBuffer>>} */
  save() {
    return this.#ask('save');
  }

  /** Frees its memory now, and not when it is collected. It cannot be used afterwards. */
  dispose() {
    if (this.#file) closeModel(this.#file);
    this.#file = undefined;
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}
