// TensorFlow.js with hand-derived gradients. Only a `matMul` without transpose flags reaches XNNPACK's kernel,
// so every transpose is explicit, and is taken of the activations, which are smaller than the weights.
import { getThreadsCount, setThreadsCount, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import plainUrl from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url';
import simdUrl from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url';
import threadedUrl from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url';
import * as tf from '@tensorflow/tfjs-core';
import { RATE } from '../../jobs.js';
import { batches } from '../mnist.js';
import { startingParameters } from '../weights.js';

/** @import { Library } from '../worker.js' */
/**
 * Returns the loss, then the new parameters. Every δ carries the rate, which saves a pass over the weights.
 * @typedef {(parameters: tf.Tensor[], input: tf.Tensor, target: tf.Tensor) => tf.Tensor[]} Step
 */

/** a·Wᵀ = (W·aᵀ)ᵀ @type {(a: tf.Tensor, w: tf.Tensor) => tf.Tensor} */
const byTransposed = (a, w) => tf.transpose(tf.matMul(w, tf.transpose(a)));
/** @type {(w: tf.Tensor, a: tf.Tensor, delta: tf.Tensor) => tf.Tensor} */
const descend = (w, a, delta) => tf.sub(w, tf.matMul(tf.transpose(delta), a));
/** @type {(a: tf.Tensor) => tf.Tensor} */
const slope = (a) => tf.sub(a, tf.square(a));

/** @type {Step} */
function tied([w, b, c], input, target) {
  const [batch] = input.shape;
  const h = tf.sigmoid(tf.add(byTransposed(input, w), b));
  const z = tf.add(tf.matMul(h, w), c);
  const y = tf.sigmoid(z);
  // softplus(z) = z − ln y, which is quicker than tf.softplus.
  const loss = tf.sum(tf.sub(tf.sub(z, tf.log(y)), tf.mul(z, target)));
  const delta = tf.mul(tf.sub(y, target), RATE / batch);
  const hiddenDelta = tf.mul(byTransposed(delta, w), slope(h));
  // The encoder's and the decoder's gradients in one product.
  const weights = descend(w, tf.concat([input, delta]), tf.concat([hiddenDelta, h]));
  return [tf.div(loss, batch), weights, tf.sub(b, tf.sum(hiddenDelta, 0)), tf.sub(c, tf.sum(delta, 0))];
}

/** @type {Step} */
function finetune(parameters, input, target) {
  const [batch] = input.shape;
  const last = parameters.length / 2 - 1;
  const a = [input];
  /** @param {number} l */
  const sums = (l) => tf.add(byTransposed(a[l], parameters[2 * l]), parameters[2 * l + 1]);
  for (let l = 0; l < last; l++) a.push(tf.sigmoid(sums(l)));
  const logP = tf.logSoftmax(sums(last));
  const loss = tf.sum(tf.mul(logP, target));

  let delta = tf.mul(tf.sub(tf.exp(logP), target), RATE / batch);
  const updated = [];
  for (let l = last; l >= 0; l--) {
    const [w, b] = parameters.slice(2 * l);
    updated.unshift(descend(w, a[l], delta), tf.sub(b, tf.sum(delta, 0)));
    if (l > 0) delta = tf.mul(tf.matMul(delta, w), slope(a[l]));
  }
  return [tf.div(loss, -batch), ...updated];
}

/** @type {Library['load']} */
export async function load(threads) {
  tf.enableProdMode();
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', threads > 1);
  // It takes at most half of the cores, assuming that they are hyper-threads. Let it have them all.
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 * threads });
  setThreadsCount(threads);
  setWasmPaths({
    'tfjs-backend-wasm.wasm': plainUrl,
    'tfjs-backend-wasm-simd.wasm': simdUrl,
    'tfjs-backend-wasm-threaded-simd.wasm': threadedUrl,
  });
  if (!(await tf.setBackend('wasm')) || !tf.env().getBool('WASM_HAS_SIMD_SUPPORT')) {
    throw new Error('TensorFlow.js could not start its wasm backend with SIMD.');
  }
  return { threads: getThreadsCount(), backend: 'wasm, SIMD' };
}

/** @type {Library['trainer']} */
export function trainer(job) {
  let parameters = startingParameters(job).map(({ values, shape }) => tf.tensor(values, shape));
  const feed = batches(job);
  const learn = { tied, finetune }[job.kind];
  /** @param {Float32Array} values */
  const rows = (values) => tf.tensor(values, [job.batch, values.length / job.batch]);
  return {
    async step() {
      const { input, target } = feed.next().value;
      const [loss, ...updated] = tf.tidy(() => learn(parameters, rows(input), rows(target)));
      const [value] = loss.dataSync();
      tf.dispose([loss, ...parameters]);
      parameters = updated;
      return { images: job.batch, loss: value };
    },
  };
}
