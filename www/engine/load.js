import { relaxedSimd } from 'wasm-feature-detect';

/** @typedef {typeof import('./wasm/simd/sdae.js')} Engine */

/** One source, built twice. Safari rejects any module with relaxed SIMD in it, so the choice is made here. */
const BUILDS = {
  simd: async () => ({
    engine: await import('./wasm/simd/sdae.js'),
    url: new URL('./wasm/simd/sdae_bg.wasm', import.meta.url),
  }),
  relaxed: async () => ({
    engine: await import('./wasm/relaxed/sdae.js'),
    url: new URL('./wasm/relaxed/sdae_bg.wasm', import.meta.url),
  }),
};

/**
 * Starts the fastest build that this JavaScript engine can run.
 * @param {(url: URL) => Promise<BufferSource>} read
 * @returns {Promise<{ engine: Engine, build: string, useThreads: (count: number) => Promise<number> }>}
 */
export async function loadEngine(read) {
  const build = (await relaxedSimd()) ? 'relaxed' : 'simd';
  const { engine, url } = await BUILDS[build]();
  await engine.default({ module_or_path: await read(url) });
  return { engine: /** @type {Engine} */ (engine), build, useThreads: async () => 1 };
}
