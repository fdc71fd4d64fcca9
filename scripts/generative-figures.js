// The figures by which the generative presets are reported.
import { TEST_SHARD, trainingShards } from '../js/engine/shards.js';

/** @import { Trained } from '../js/api/index.js' */

const [SIDE, SAMPLES] = [28, 5000];

/** Whether a pixel is in each hole. @type {Record<string, (row: number, column: number) => boolean>} */
const HOLES = {
  band: (row) => row >= 10 && row < 18,
  column: (_, column) => column >= 10 && column < 18,
  square: (row, column) => Math.min(row, column) >= 8 && Math.max(row, column) < 20,
  half: (row) => row >= SIDE / 2,
};

/** @param {Trained} trained */
async function ofSamples({ model }) {
  // Imported late, like the engine below, because that may only just have been built.
  const { judgeSamples } = await import('./judge.js');
  return judgeSamples(Buffer.concat(await model.sample({ count: SAMPLES })));
}

/** @param {Trained} trained */
async function ofBound({ result: { negative_elbo = Number.NaN, kl = Number.NaN } }) {
  return { negative_elbo, kl };
}

/** On every test image. @param {Trained} trained */
async function ofHoles({ model }) {
  const { readDataset } = await import('./engine.js');
  /** @param {string[]} shards */
  async function read(shards) {
    const all = await readDataset(shards);
    const images = Array.from({ length: all.length }, (_, index) => all.example(index).tiles.pixels);
    all.free();
    return images;
  }
  const [test, training] = [await read([TEST_SHARD]), await read(trainingShards(10_000))];
  const pixels = Array.from({ length: SIDE * SIDE }, (_, pixel) => pixel);
  const mean = pixels.map(
    (pixel) => training.reduce((sum, image) => sum + image[pixel], 0) / training.length,
  );
  /** @type {Record<string, number>} */
  const figures = {};
  for (const [name, isInside] of Object.entries(HOLES)) {
    const isErased = pixels.map((pixel) => isInside(Math.floor(pixel / SIDE), pixel % SIDE));
    const filled = await model.restore(test.map((image) => image.map((ink, at) => (isErased[at] ? 0 : ink))));
    /** @param {(index: number) => ArrayLike<number>} answer */
    const error = (answer) =>
      test
        .map((image, n) =>
          image.reduce((sum, ink, at) => sum + (isErased[at] ? (answer(n)[at] - ink) ** 2 : 0), 0),
        )
        .reduce((a, b) => a + b) /
      (255 ** 2 * test.length);
    figures[name] = error((n) => filled[n]);
    figures[`${name}_trivial`] = error(() => mean);
  }
  return figures;
}

/** @type {Record<string, (trained: Trained) => Promise<Record<string, number>>>} */
export const FIGURES = { diffusion: ofSamples, vae: ofBound, 'vae-reference': ofBound, inpainting: ofHoles };
