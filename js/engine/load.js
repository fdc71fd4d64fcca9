import { relaxedSimd } from 'wasm-feature-detect';
import { BUILDS } from './builds.js';

/** @import { Build } from './builds.js' */
/** @typedef {import('./builds.js').Engine} Engine */
/** @typedef {{ build: Build, module: WebAssembly.Module, memory: WebAssembly.Memory, seat: number }} Invitation */
/**
 * Starts a worker that passes the invitation to `help` in helper-loop.js, and resolves when it is ready.
 * @typedef {(invitation: Invitation) => Promise<unknown>} StartHelper
 */

/** @param {Build} build @param {(url: URL) => Promise<BufferSource>} read @param {StartHelper} [startHelper] */
async function start(build, read, startHelper) {
  const { script, url } = BUILDS[build];
  const [loaded, module] = await Promise.all([script(), read(url()).then(WebAssembly.compile)]);
  const engine = /** @type {Engine} */ (loaded);
  const { memory } = await engine.default({ module_or_path: module });
  /** Whether each helper started. @type {Promise<boolean>[]} */
  const helpers = [];
  let wanted = 1;

  /** Starts helpers as they are first needed, and gives the number of threads that jobs now use. @param {number} count */
  async function useThreads(count) {
    wanted = Math.min(count, engine.maxThreads());
    while (startHelper && helpers.length + 1 < wanted) {
      const started = startHelper({ build, module, memory, seat: helpers.length + 1 });
      helpers.push(
        started.then(
          () => true,
          () => false,
        ),
      );
    }
    // A seat whose helper is not there yet costs nothing: the others take its parts.
    engine.useThreads(wanted);
    const started = await Promise.all(helpers);
    return 1 + started.slice(0, wanted - 1).filter(Boolean).length;
  }
  return { engine, build, useThreads };
}

/**
 * Starts the fastest build that this JavaScript engine can run, on one thread until `useThreads` is called.
 * @param {(url: URL) => Promise<BufferSource>} read
 * @param {StartHelper} [startHelper] from start-helper.js in a Web Worker, or node/start-helper.js in Node.
 *   Without it there are no threads.
 */
export async function loadEngine(read, startHelper) {
  const plain = (await relaxedSimd()) ? 'relaxed' : 'simd';
  // Browsers hide it unless the page is isolated, and WebKitGTK even then.
  if (!startHelper || typeof SharedArrayBuffer === 'undefined') return start(plain, read);
  // A phone may refuse to reserve the shared memory, and an offline page may hold only the plain build.
  return start(`${plain}-threads`, read, startHelper).catch(() => start(plain, read));
}
