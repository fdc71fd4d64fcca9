import { relaxedSimd } from 'wasm-feature-detect';
import { BUILDS } from './builds.js';
import { BUILT } from './wasm/built.js';

/** @import { Build } from './builds.js' */
/** @typedef {import('./builds.js').Engine} Engine */
/** @typedef {{ build: Build, module: WebAssembly.Module, memory: WebAssembly.Memory, seat: number }} Invitation */
/**
 * Starts a worker that passes the invitation to `help` in helper-loop.js, and resolves when it is ready.
 * @typedef {(invitation: Invitation) => Promise<unknown>} StartHelper
 */

/** In pages of 64 kB. iOS refuses to reserve the usual 4 GB of shared memory, so 1 GB and 256 MB are tried next. */
const MEMORY = { initial: 64, maxima: [65_536, 16_384, 4096] };

/** @param {number[]} maxima @returns {WebAssembly.Memory} */
function sharedMemory([maximum, ...smaller]) {
  try {
    return new WebAssembly.Memory({ initial: MEMORY.initial, maximum, shared: true });
  } catch (error) {
    if (smaller.length === 0) throw error;
    return sharedMemory(smaller);
  }
}

/** @param {Build} build @param {(url: URL) => Promise<BufferSource>} read @param {StartHelper} [startHelper] */
async function start(build, read, startHelper) {
  const { script, url } = BUILDS[build];
  const shared = build.endsWith('-threads') && { memory: sharedMemory(MEMORY.maxima) };
  const [loaded, module] = await Promise.all([script(), read(url()).then(WebAssembly.compile)]);
  const engine = /** @type {Engine} */ (loaded);
  const { memory } = await engine.default({ module_or_path: module, ...shared });
  /** Whether each helper started. @type {Promise<boolean>[]} */
  const helpers = [];

  /** Starts helpers as they are first needed, and gives the number of threads that jobs now use. @param {number} count */
  async function useThreads(count) {
    const wanted = Math.min(count, engine.maxThreads());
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
 * @param {StartHelper} [startHelper] from start-helper.js in a Web Worker, or api/node/start-helper.js in Node.
 *   Without it there are no threads.
 */
export async function loadEngine(read, startHelper) {
  const kinds = (await relaxedSimd()) ? ['relaxed', 'simd'] : ['simd'];
  /** A first start serves the page before every build has been made. @param {string} ending */
  const best = (ending) =>
    /** @type {Build | undefined} */ (
      kinds.map((kind) => kind + ending).find((build) => BUILT.includes(build))
    );
  // Browsers hide it unless the page is isolated, and WebKitGTK even then.
  const [plain, threaded] = [
    best(''),
    typeof SharedArrayBuffer === 'undefined' ? undefined : best('-threads'),
  ];
  /** @param {unknown} [cause] */
  const withoutThreads = (
    cause = new Error(
      'the engine without threads is not built yet. Let npm start finish, or run npm run build',
    ),
  ) => (plain ? start(plain, read) : Promise.reject(cause));
  if (!threaded || (plain && !startHelper)) return withoutThreads();
  // A phone may refuse to reserve the shared memory, and an offline page may hold only the plain build.
  return start(threaded, read, startHelper).catch(withoutThreads);
}
