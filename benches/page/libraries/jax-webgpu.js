// The same steps as jax.js, on the GPU.
import { defaultDevice, init } from '@jax-js/jax';

export { trainer } from './jax.js';

/** @type {import('../worker.js').Library['load']} */
export async function load() {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter || adapter.info.isFallbackAdapter || !(await init('webgpu')).includes('webgpu'))
    throw new Error('This browser has no GPU for WebGPU.');
  return {
    threads: 1,
    backend: `${defaultDevice('webgpu')}, ${adapter.info.vendor} ${adapter.info.architecture}`,
  };
}
