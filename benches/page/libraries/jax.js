// jax-js with hand-derived gradients, the whole step in one `jit`. Weights stored [in, out], one `jit` for each
// kernel, materialised transposes and a merged tied gradient were all tried, and none is faster.
// An operation consumes its arguments, so `.ref` marks each array that is needed again.
import { blockUntilReady, defaultDevice, init, jit, nn, numpy as np } from '@jax-js/jax';
import { adamScalars, BETA_1, BETA_2 } from '../adam.js';
import { batches } from '../images.js';
import { startingState } from '../weights.js';

/** @import { Job } from '../../jobs.js' */
/** @import { Library } from '../worker.js' */
/**
 * Passes the terms of each parameter's gradient, times `scale`, to `update`, and returns the loss.
 * @typedef {(parameters: np.Array[], input: np.Array, target: np.Array, scale: number, update: Update) => np.Array} Step
 * @typedef {(index: number, ...terms: np.Array[]) => void} Update
 */

/** @type {(a: np.Array, w: np.Array) => np.Array} */
const byTransposed = (a, w) => np.matmul(a, w.transpose());
/** @type {(a: np.Array, delta: np.Array) => np.Array} */
const gradient = (a, delta) => np.matmul(delta.transpose(), a);
/** @type {(a: np.Array) => np.Array} */
const slope = (a) => a.ref.mul(np.subtract(1, a));

/** @type {Step} */
function tied([w, b, c], input, target, scale, update) {
  const [batch] = input.shape;
  const h = nn.sigmoid(byTransposed(input.ref, w.ref).add(b.ref));
  const z = np.matmul(h.ref, w.ref).add(c.ref);
  const loss = nn.softplus(z.ref).sub(z.ref.mul(target.ref)).sum();
  const delta = np.subtract(nn.sigmoid(z), target).mul(scale);
  const hiddenDelta = byTransposed(delta.ref, w.ref).mul(slope(h.ref));
  update(0, gradient(input, hiddenDelta.ref), gradient(delta.ref, h));
  update(1, hiddenDelta.sum(0));
  update(2, delta.sum(0));
  return loss.div(batch);
}

/** @type {Step} */
function finetune(parameters, input, target, scale, update) {
  const [batch] = input.shape;
  const last = parameters.length / 2 - 1;
  const a = [input];
  /** @param {number} l */
  const sums = (l) => byTransposed(a[l].ref, parameters[2 * l].ref).add(parameters[2 * l + 1].ref);
  for (let l = 0; l < last; l++) a.push(nn.sigmoid(sums(l)));
  const logP = nn.logSoftmax(sums(last));
  const loss = logP.ref.mul(target.ref).sum();

  let delta = np.subtract(np.exp(logP), target).mul(scale);
  for (let l = last; l >= 0; l--) {
    const above = delta;
    if (l > 0) delta = np.matmul(above.ref, parameters[2 * l].ref).mul(slope(a[l].ref));
    update(2 * l, gradient(a[l], above.ref));
    update(2 * l + 1, above.sum(0));
  }
  return loss.div(-batch);
}

/** @type {Step} */
function diffusion(parameters, input, target, scale, update) {
  const [batch] = input.shape;
  const last = parameters.length / 2 - 1;
  const a = [input];
  /** @param {number} l */
  const sums = (l) => byTransposed(a[l].ref, parameters[2 * l].ref).add(parameters[2 * l + 1].ref);
  for (let l = 0; l < last; l++) a.push(nn.relu(sums(l)));
  const z = sums(last);
  const loss = nn.softplus(z.ref).sub(z.ref.mul(target.ref)).sum();

  let delta = np.subtract(nn.sigmoid(z), target).mul(scale);
  for (let l = last; l >= 0; l--) {
    const above = delta;
    if (l > 0) delta = np.where(np.greater(a[l].ref, 0), np.matmul(above.ref, parameters[2 * l].ref), 0);
    update(2 * l, gradient(a[l], above.ref));
    update(2 * l + 1, above.sum(0));
  }
  return loss.div(batch);
}

/**
 * Each takes the parameters, followed by any moments, and returns the loss and then their new values.
 * @type {Record<string, (step: Step, job: Job) => (state: np.Array[], ...inputs: np.Array[]) => np.Array[]>}
 */
const OPTIMIZERS = {
  // Every δ carries the rate, which saves a pass over the weights.
  sgd:
    (step, { rate, batch }) =>
    (state, input, target) => {
      const next = [...state];
      const loss = step(state, input, target, rate / batch, (i, ...terms) => {
        next[i] = terms.reduce((w, term) => w.sub(term), state[i]);
      });
      return [loss, ...next];
    },
  adam:
    (step, { batch }) =>
    (state, input, target, size, epsilon) => {
      const [next, count] = [[...state], state.length / 3];
      const loss = step(state.slice(0, count), input, target, 1 / batch, (i, ...terms) => {
        const g = terms.reduce((sum, term) => sum.add(term));
        const m = state[count + i].mul(BETA_1).add(g.ref);
        const v = state[2 * count + i].mul(BETA_2).add(np.square(g));
        next[i] = state[i].sub(m.ref.mul(size.ref).div(np.sqrt(v.ref).add(epsilon.ref)));
        [next[count + i], next[2 * count + i]] = [m, v];
      });
      size.dispose();
      epsilon.dispose();
      return [loss, ...next];
    },
};

/** @type {Library['load']} */
export async function load(threads) {
  // It starts a worker for each core.
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: threads });
  await init('wasm');
  return { threads, backend: defaultDevice('wasm') };
}

/** @type {Library['trainer']} */
export function trainer(job) {
  let updates = 0;
  let state = startingState(job).map(({ values, shape }) => np.array(values, { shape }));
  const feed = batches(job);
  const learn = jit(OPTIMIZERS[job.optimizer ?? 'sgd']({ tied, finetune, diffusion }[job.kind], job));
  /** @param {Float32Array<ArrayBuffer>} values */
  const rows = (values) => np.array(values, { shape: [job.batch, values.length / job.batch] });
  return {
    async step() {
      const { input, target } = feed.next().value;
      const scalars = job.optimizer ? adamScalars(job.rate, ++updates).map((value) => np.array(value)) : [];
      // Arrays are lazy: reading the loss alone would leave the update undone.
      const [loss, ...updated] = await blockUntilReady(learn(state, rows(input), rows(target), ...scalars));
      state = updated;
      return { images: job.batch, loss: (await loss.data())[0] };
    },
  };
}
