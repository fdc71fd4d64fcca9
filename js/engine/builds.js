// One source, built four ways. Safari rejects any module with relaxed SIMD in it, and shared memory needs
// cross-origin isolation. Each address is written out so that bundlers can follow it.

/** @typedef {typeof import('./wasm/simd/sdae.js')} Engine */
/** @typedef {keyof typeof BUILDS} Build */

/** @satisfies {Record<string, { script: () => Promise<unknown>, url: () => URL }>} */
export const BUILDS = {
  simd: {
    script: () => import('./wasm/simd/sdae.js'),
    url: () => new URL('./wasm/simd/sdae_bg.wasm', import.meta.url),
  },
  relaxed: {
    script: () => import('./wasm/relaxed/sdae.js'),
    url: () => new URL('./wasm/relaxed/sdae_bg.wasm', import.meta.url),
  },
  'simd-threads': {
    script: () => import('./wasm/simd-threads/sdae.js'),
    url: () => new URL('./wasm/simd-threads/sdae_bg.wasm', import.meta.url),
  },
  'relaxed-threads': {
    script: () => import('./wasm/relaxed-threads/sdae.js'),
    url: () => new URL('./wasm/relaxed-threads/sdae_bg.wasm', import.meta.url),
  },
};
