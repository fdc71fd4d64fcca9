import { newRun } from './libraries/ours.js';

/** @import { Job } from '../jobs.js' */
/** @typedef {{ values: Float32Array<ArrayBuffer>, shape: number[] }} Parameter */

/**
 * The engine's starting point, read from its safetensors file: a weight matrix `[out, in]` and a bias for each
 * layer in turn. The tied decoder has a bias alone.
 * @param {Job} job
 * @returns {Parameter[]}
 */
function startingParameters(job) {
  const { buffer } = newRun(job).model().save().slice();
  const dataStart = 8 + new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(buffer.slice(8, dataStart)));
  /** @param {string} name @returns {Parameter} */
  function read(name) {
    const [start, end] = header[name].data_offsets;
    return {
      values: new Float32Array(buffer.slice(dataStart + start, dataStart + end)),
      shape: header[name].shape,
    };
  }
  /** @param {string} prefix */
  const layer = (prefix) => [read(`${prefix}weight`), read(`${prefix}bias`)];
  const hidden = job.units.flatMap((_, l) => layer(`layers.${l}.`));
  if (job.kind === 'tied') return [...hidden, read('layers.0.decoder_bias')];
  if (job.kind === 'finetune') return [...hidden, ...layer('head.')];
  const decoders = job.units.map((_, l) => layer(`layers.${l}.decoder_`)).reverse();
  return [sideBySide(hidden[0], read('label.weight')), ...hidden.slice(1), ...decoders.flat()];
}

/** The peers take the label as further inputs, which saves them a product. @param {Parameter} left @param {Parameter} right */
function sideBySide(left, right) {
  const [[rows, first], [, second]] = [left.shape, right.shape];
  const values = new Float32Array(rows * (first + second));
  for (let row = 0; row < rows; row++) {
    values.set(left.values.subarray(row * first, (row + 1) * first), row * (first + second));
    values.set(right.values.subarray(row * second, (row + 1) * second), row * (first + second) + first);
  }
  return { values, shape: [rows, first + second] };
}

/** The parameters, and for Adam each of its two moments of them all. @param {Job} job */
export function startingState(job) {
  const parameters = startingParameters(job);
  const zeros = () =>
    parameters.map(({ values, shape }) => ({ values: new Float32Array(values.length), shape }));
  return job.optimizer ? [...parameters, ...zeros(), ...zeros()] : parameters;
}
