// The images that this worker trains on, and the peers' batches of them.
import { CLASSES, DENOISER_INPUTS, IMAGES, PIXELS } from '../jobs.js';
import { readShard } from './files.js';

/** @import { Job } from '../jobs.js' */
/** @typedef {{ input: Float32Array<ArrayBuffer>, target: Float32Array<ArrayBuffer> }} Batch one row an image */

/** @type {import('./files.js').Shard} */
export let shard;
let [pixels, labels] = [new Uint8Array(), new Uint8Array()];

/** @param {Uint8Array<ArrayBuffer>} file @param {number} count the bytes that follow its header */
async function unpack(file, count) {
  const stream = new Blob([file]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer()).subarray(-count);
}

/** Gives the share of pixels that are not zero. @param {Job['images']} name */
export async function loadImages(name) {
  shard = await readShard(name ?? 'train');
  [pixels, labels] = [await unpack(shard[0], IMAGES * PIXELS), await unpack(shard[1], IMAGES)];
  let inked = 0;
  for (let i = 0; i < pixels.length; i++) inked += Math.sign(pixels[i]);
  return inked / pixels.length;
}

const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());

/** @typedef {(clean: Float32Array, noisy: Float32Array, level: () => number) => () => void} Noise `level` is an image's */

/** @type {Noise} */
const mask = (clean, noisy, level) => () => {
  const share = level();
  // Blank pixels need no random number.
  for (let i = 0; i < clean.length; i++) noisy[i] = clean[i] === 0 || Math.random() < share ? 0 : clean[i];
};

/** @type {Noise} */
function gaussian(clean, noisy, level) {
  // Drawn once and read from a random place, so that the peers do not pay for JavaScript's logarithm.
  const drawn = Float32Array.from({ length: 2 * clean.length }, normal);
  return () => {
    const from = Math.floor(Math.random() * clean.length);
    for (let start = 0; start < clean.length; start += PIXELS) {
      const sigma = level();
      for (let i = start; i < start + PIXELS; i++) noisy[i] = clean[i] + sigma * drawn[from + i];
    }
  };
}

/** @param {NonNullable<Job['noise']>} noise */
const levelOf = (noise) => () =>
  noise.kind === 'range' ? noise.high * (noise.low / noise.high) ** Math.random() : noise.level;

/** Gives a diffusion model's input: each noisy image less the mean and normalised, and then its label. @param {number} batch */
function denoiserInput(batch) {
  const [mean, width] = [new Float64Array(PIXELS), DENOISER_INPUTS];
  for (let i = 0; i < pixels.length; i++) mean[i % PIXELS] += pixels[i] / (255 * IMAGES);
  const input = new Float32Array(batch * width);
  /** @param {Float32Array} noisy @param {Float32Array} oneHot */
  return (noisy, oneHot) => {
    for (let row = 0; row < batch; row++) {
      const [from, to] = [row * PIXELS, row * width];
      let squares = 0;
      for (let i = 0; i < PIXELS; i++) {
        const d = noisy[from + i] - mean[i];
        input[to + i] = d;
        squares += d * d;
      }
      const scale = 1 / Math.sqrt(0.1 + squares / PIXELS);
      for (let i = to; i < to + PIXELS; i++) input[i] *= scale;
      for (let i = 0; i < CLASSES; i++) input[to + PIXELS + i] = 3 * oneHot[row * CLASSES + i];
      input[to + PIXELS + CLASSES] = 1;
    }
    return input;
  };
}

/**
 * The peers' batches, in the engine's order, without end. Each overwrites the one before.
 * @param {Job} job
 * @returns {Generator<Batch, never>}
 */
export function* batches({ kind, batch, noise }) {
  const clean = new Float32Array(batch * PIXELS);
  const noisy = noise ? new Float32Array(clean.length) : clean;
  const corrupt = noise && (noise.kind === 'mask' ? mask : gaussian)(clean, noisy, levelOf(noise));
  const oneHot = new Float32Array(batch * CLASSES);
  const asInput = kind === 'diffusion' ? denoiserInput(batch) : () => noisy;
  for (let first = 0; ; first += batch) {
    if (first + batch > IMAGES) first = 0;
    const bytes = pixels.subarray(first * PIXELS, (first + batch) * PIXELS);
    for (let i = 0; i < bytes.length; i++) clean[i] = bytes[i] * (1 / 255);
    corrupt?.();
    oneHot.fill(0);
    for (let row = 0; row < batch; row++) oneHot[row * CLASSES + labels[first + row]] = 1;
    yield { input: asInput(noisy, oneHot), target: kind === 'finetune' ? oneHot : clean };
  }
}
