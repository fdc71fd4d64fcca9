import { BUILDS } from './builds.js';

/**
 * Makes this worker one of an engine's threads, for as long as it lives.
 * @param {import('./load.js').Invitation} invitation
 * @param {() => void} sayReady
 */
export async function help({ build, module, memory, seat }, sayReady) {
  const engine = /** @type {typeof import('./wasm/simd-threads/sdae.js')} */ (await BUILDS[build].script());
  engine.initSync({ module, memory });
  sayReady();
  try {
    engine.help(seat);
  } finally {
    engine.abandon();
  }
}
