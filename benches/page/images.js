import { CLASSES, IMAGES, PIXELS } from '../jobs.js';

/** @import { Job } from '../jobs.js' */
/** @typedef {{ input: Float32Array<ArrayBuffer>, target: Float32Array<ArrayBuffer> }} Batch one row an image */

/** @param {URL} url */
export const read = async (url) => (await fetch(url)).arrayBuffer();

/** @param {ArrayBuffer} file @param {number} count the bytes that follow its header */
async function unpack(file, count) {
  const stream = new Blob([file]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer()).subarray(-count);
}

export const files = {
  images: await read(new URL('../../www/data/train-0-images.idx.gz', import.meta.url)),
  labels: await read(new URL('../../www/data/train-0-labels.idx.gz', import.meta.url)),
};
const pixels = await unpack(files.images, IMAGES * PIXELS);
const labels = await unpack(files.labels, IMAGES);

/** The share of pixels that are not zero. */
export const inkShare = () => pixels.reduce((count, byte) => count + Math.sign(byte), 0) / pixels.length;

/**
 * The peers' batches, in the engine's order, without end. Each overwrites the one before.
 * @param {Job} job
 * @returns {Generator<Batch, never>}
 */
export function* batches({ kind, batch, mask }) {
  const clean = new Float32Array(batch * PIXELS);
  const input = mask > 0 ? new Float32Array(clean.length) : clean;
  const oneHot = new Float32Array(batch * CLASSES);
  for (let first = 0; ; first += batch) {
    if (first + batch > IMAGES) first = 0;
    const bytes = pixels.subarray(first * PIXELS, (first + batch) * PIXELS);
    for (let i = 0; i < bytes.length; i++) clean[i] = bytes[i] * (1 / 255);
    if (mask > 0) {
      // Blank pixels need no random number.
      for (let i = 0; i < bytes.length; i++) input[i] = bytes[i] === 0 || Math.random() < mask ? 0 : clean[i];
    }
    oneHot.fill(0);
    for (let row = 0; row < batch; row++) oneHot[row * CLASSES + labels[first + row]] = 1;
    yield { input, target: kind === 'tied' ? clean : oneHot };
  }
}
