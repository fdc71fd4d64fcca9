import { DENOISER_INPUTS } from '../jobs.js';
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
  return [sideBySide([hidden[0], ...layer('label.')]), ...hidden.slice(1), ...decoders.flat()];
}

/** The peers take the label as further inputs, which saves them a product. @param {Parameter[]} parts */
function sideBySide(parts) {
  const [rows] = parts[0].shape;
  const joined = new Float32Array(rows * DENOISER_INPUTS);
  let first = 0;
  for (const { values } of parts) {
    const columns = values.length / rows;
    for (let row = 0; row < rows; row++)
      joined.set(values.subarray(row * columns, (row + 1) * columns), row * DENOISER_INPUTS + first);
    first += columns;
  }
  return { values: joined, shape: [rows, DENOISER_INPUTS] };
}

/** The parameters, and for Adam each of its two moments of them all. @param {Job} job */
export function startingState(job) {
  const parameters = startingParameters(job);
  const zeros = () =>
    parameters.map(({ values, shape }) => ({ values: new Float32Array(values.length), shape }));
  return job.optimizer ? [...parameters, ...zeros(), ...zeros()] : parameters;
}
