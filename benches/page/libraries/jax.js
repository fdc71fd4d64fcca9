// jax-js with hand-derived gradients, the whole step in one `jit`. Weights stored [in, out], one `jit` for each
// kernel, materialised transposes and a merged tied gradient were all tried, and none is faster.
// An operation consumes its arguments, so `.ref` marks each array that is needed again.
import { blockUntilReady, defaultDevice, init, jit, nn, numpy as np } from '@jax-js/jax';
import { RATE } from '../../jobs.js';
import { batches } from '../mnist.js';
import { startingParameters } from '../weights.js';

/** @import { Library } from '../worker.js' */
/**
 * Returns the loss, then the new parameters. Every δ carries the rate, which saves a pass over the weights.
 * @typedef {(parameters: np.Array[], input: np.Array, target: np.Array) => np.Array[]} Step
 */

/** @type {(a: np.Array, w: np.Array) => np.Array} */
const byTransposed = (a, w) => np.matmul(a, w.transpose());
/** @type {(w: np.Array, a: np.Array, delta: np.Array) => np.Array} */
const descend = (w, a, delta) => w.sub(np.matmul(delta.transpose(), a));
/** @type {(a: np.Array) => np.Array} */
const slope = (a) => a.ref.mul(np.subtract(1, a));

/** @type {Step} */
function tied([w, b, c], input, target) {
  const [batch] = input.shape;
  const h = nn.sigmoid(byTransposed(input.ref, w.ref).add(b.ref));
  const z = np.matmul(h.ref, w.ref).add(c.ref);
  const loss = nn.softplus(z.ref).sub(z.ref.mul(target.ref)).sum();
  const delta = np.subtract(nn.sigmoid(z), target).mul(RATE / batch);
  const hiddenDelta = byTransposed(delta.ref, w.ref).mul(slope(h.ref));
  const weights = descend(descend(w, input, hiddenDelta.ref), delta.ref, h);
  return [loss.div(batch), weights, b.sub(hiddenDelta.sum(0)), c.sub(delta.sum(0))];
}

/** @type {Step} */
function finetune(parameters, input, target) {
  const [batch] = input.shape;
  const last = parameters.length / 2 - 1;
  const a = [input];
  /** @param {number} l */
  const sums = (l) => byTransposed(a[l].ref, parameters[2 * l].ref).add(parameters[2 * l + 1].ref);
  for (let l = 0; l < last; l++) a.push(nn.sigmoid(sums(l)));
  const logP = nn.logSoftmax(sums(last));
  const loss = logP.ref.mul(target.ref).sum();

  let delta = np.subtract(np.exp(logP), target).mul(RATE / batch);
  const updated = [];
  for (let l = last; l >= 0; l--) {
    const [w, b] = parameters.slice(2 * l);
    const above = delta;
    if (l > 0) delta = np.matmul(above.ref, w.ref).mul(slope(a[l].ref));
    updated.unshift(descend(w, a[l], above.ref), b.sub(above.sum(0)));
  }
  return [loss.div(-batch), ...updated];
}

/** @type {Library['load']} */
export async function load() {
  await init('wasm');
  const threads = typeof SharedArrayBuffer === 'undefined' ? 1 : navigator.hardwareConcurrency;
  return { threads, backend: defaultDevice('wasm') };
}

/** @type {Library['trainer']} */
export function trainer(job) {
  let parameters = startingParameters(job).map(({ values, shape }) => np.array(values, { shape }));
  const feed = batches(job);
  const learn = jit({ tied, finetune }[job.kind]);
  /** @param {Float32Array<ArrayBuffer>} values */
  const rows = (values) => np.array(values, { shape: [job.batch, values.length / job.batch] });
  return {
    async step() {
      const { input, target } = feed.next().value;
      // Arrays are lazy: reading the loss alone would leave the update undone.
      const [loss, ...updated] = await blockUntilReady(learn(parameters, rows(input), rows(target)));
      parameters = updated;
      return { images: job.batch, loss: (await loss.data())[0] };
    },
  };
}
