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
  const hidden = job.units.flatMap((_, l) => [`layers.${l}.weight`, `layers.${l}.bias`]);
  const output = job.kind === 'tied' ? ['layers.0.decoder_bias'] : ['head.weight', 'head.bias'];
  return [...hidden, ...output].map((name) => {
    const [start, end] = header[name].data_offsets;
    return {
      values: new Float32Array(buffer.slice(dataStart + start, dataStart + end)),
      shape: header[name].shape,
    };
  });
}

/** The parameters, and for Adam each of its two moments of them all. @param {Job} job */
export function startingState(job) {
  const parameters = startingParameters(job);
  const zeros = () =>
    parameters.map(({ values, shape }) => ({ values: new Float32Array(values.length), shape }));
  return job.optimizer ? [...parameters, ...zeros(), ...zeros()] : parameters;
}
