// TensorFlow.js with hand-derived gradients. Only a `matMul` without transpose flags reaches XNNPACK's kernel,
// so every transpose is explicit, and is taken of the activations, which are smaller than the weights.
import { getThreadsCount, setThreadsCount, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import plainUrl from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url';
import simdUrl from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url';
import threadedUrl from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url';
import * as tf from '@tensorflow/tfjs-core';
import { adamScalars, BETA_1, BETA_2 } from '../adam.js';
import { batches } from '../images.js';
import { startingState } from '../weights.js';

/** @import { Job } from '../../jobs.js' */
/** @import { Library } from '../worker.js' */
/**
 * Passes each parameter's gradient, times `scale`, to `update`, and returns the loss.
 * @typedef {(parameters: tf.Tensor[], input: tf.Tensor, target: tf.Tensor, scale: number, update: Update) => tf.Tensor} Step
 * @typedef {(index: number, gradient: tf.Tensor) => void} Update
 */

/** a·Wᵀ = (W·aᵀ)ᵀ @type {(a: tf.Tensor, w: tf.Tensor) => tf.Tensor} */
const byTransposed = (a, w) => tf.transpose(tf.matMul(w, tf.transpose(a)));
/** @type {(a: tf.Tensor, delta: tf.Tensor) => tf.Tensor} */
const gradient = (a, delta) => tf.matMul(tf.transpose(delta), a);
/** @type {(a: tf.Tensor) => tf.Tensor} */
const slope = (a) => tf.sub(a, tf.square(a));

/** @type {Step} */
function tied([w, b, c], input, target, scale, update) {
  const [batch] = input.shape;
  const h = tf.sigmoid(tf.add(byTransposed(input, w), b));
  const z = tf.add(tf.matMul(h, w), c);
  const y = tf.sigmoid(z);
  // softplus(z) = z − ln y, which is quicker than tf.softplus.
  const loss = tf.sum(tf.sub(tf.sub(z, tf.log(y)), tf.mul(z, target)));
  const delta = tf.mul(tf.sub(y, target), scale);
  const hiddenDelta = tf.mul(byTransposed(delta, w), slope(h));
  // The encoder's and the decoder's gradients in one product.
  update(0, gradient(tf.concat([input, delta]), tf.concat([hiddenDelta, h])));
  update(1, tf.sum(hiddenDelta, 0));
  update(2, tf.sum(delta, 0));
  return tf.div(loss, batch);
}

/** @type {Step} */
function finetune(parameters, input, target, scale, update) {
  const [batch] = input.shape;
  const last = parameters.length / 2 - 1;
  const a = [input];
  /** @param {number} l */
  const sums = (l) => tf.add(byTransposed(a[l], parameters[2 * l]), parameters[2 * l + 1]);
  for (let l = 0; l < last; l++) a.push(tf.sigmoid(sums(l)));
  const logP = tf.logSoftmax(sums(last));
  const loss = tf.sum(tf.mul(logP, target));

  let delta = tf.mul(tf.sub(tf.exp(logP), target), scale);
  for (let l = last; l >= 0; l--) {
    update(2 * l, gradient(a[l], delta));
    update(2 * l + 1, tf.sum(delta, 0));
    if (l > 0) delta = tf.mul(tf.matMul(delta, parameters[2 * l]), slope(a[l]));
  }
  return tf.div(loss, -batch);
}

/** @type {Step} */
function diffusion(parameters, input, target, scale, update) {
  const [batch] = input.shape;
  const last = parameters.length / 2 - 1;
  const a = [input];
  /** @param {number} l */
  const sums = (l) => tf.add(byTransposed(a[l], parameters[2 * l]), parameters[2 * l + 1]);
  for (let l = 0; l < last; l++) a.push(tf.relu(sums(l)));
  const z = sums(last);
  const y = tf.sigmoid(z);
  const loss = tf.sum(tf.sub(tf.sub(z, tf.log(y)), tf.mul(z, target)));

  let delta = tf.mul(tf.sub(y, target), scale);
  for (let l = last; l >= 0; l--) {
    update(2 * l, gradient(a[l], delta));
    update(2 * l + 1, tf.sum(delta, 0));
    if (l > 0) delta = tf.mul(tf.matMul(delta, parameters[2 * l]), tf.step(a[l]));
  }
  return tf.div(loss, batch);
}

/**
 * Each takes the parameters, followed by any moments, and returns the loss and then their new values.
 * @type {Record<string, (step: Step, job: Job) => (state: tf.Tensor[], input: tf.Tensor, target: tf.Tensor) => tf.Tensor[]>}
 */
const OPTIMIZERS = {
  // Every δ carries the rate, which saves a pass over the weights.
  sgd:
    (step, { rate, batch }) =>
    (state, input, target) => {
      const next = [...state];
      const loss = step(state, input, target, rate / batch, (i, g) => {
        next[i] = tf.sub(state[i], g);
      });
      return [loss, ...next];
    },
  // This back end has no fused kernel for it. These ten passes over the weights are fewer than tf.train.adam makes.
  adam(step, { rate, batch }) {
    let updates = 0;
    return (state, input, target) => {
      const [next, count] = [[...state], state.length / 3];
      const [size, epsilon] = adamScalars(rate, ++updates);
      const loss = step(state.slice(0, count), input, target, 1 / batch, (i, g) => {
        const m = tf.add(tf.mul(state[count + i], BETA_1), g);
        const v = tf.add(tf.mul(state[2 * count + i], BETA_2), tf.square(g));
        next[i] = tf.sub(state[i], tf.div(tf.mul(m, size), tf.add(tf.sqrt(v), epsilon)));
        [next[count + i], next[2 * count + i]] = [m, v];
      });
      return [loss, ...next];
    };
  },
};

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
  let state = startingState(job).map(({ values, shape }) => tf.tensor(values, shape));
  const feed = batches(job);
  const learn = OPTIMIZERS[job.optimizer ?? 'sgd']({ tied, finetune, diffusion }[job.kind], job);
  /** @param {Float32Array} values */
  const rows = (values) => tf.tensor(values, [job.batch, values.length / job.batch]);
  return {
    async step() {
      const { input, target } = feed.next().value;
      const [loss, ...updated] = tf.tidy(() => learn(state, rows(input), rows(target)));
      const [value] = loss.dataSync();
      tf.dispose([loss, ...state]);
      state = updated;
      return { images: job.batch, loss: value };
    },
  };
}
