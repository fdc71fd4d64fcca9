// The half of the API that sits beside the engine: in a worker for a page, in the caller's thread for Node.
// Only plain data goes in and out.
import { at, Reader } from './reader.js';
import { carryOut, summarise } from './training.js';

/** @import { Recipe, DataSummary } from '../engine/wasm/simd/sdae.js' */

/**
 * What Node and a worker each supply in their own way.
 * @typedef {object} Host
 * @property {import('../engine/load.js').Engine} engine
 * @property {string} build
 * @property {(count: number) => Promise<number>} useThreads resolves to how many it has
 * @property {number} cores
 * @property {(name: string) => Promise<Uint8Array<ArrayBuffer>>} readShipped a file of MNIST, or a model
 * @property {() => Record<string, string>} presets JSON, by name
 * @property {() => Promise<void>} breathe lets waiting events in
 *
 * @typedef {{ name: string, content: Blob }} DataFile
 *
 * @typedef {object} Listener
 * @property {(summary: DataSummary) => void} onData
 * @property {(progress: import('./types.js').Progress) => void} onProgress
 * @property {(recipe: Recipe) => Promise<Uint8Array | undefined>} findCheckpoint
 */

/** @param {Host} host @param {string | undefined} source JSON, or the name of a preset */
function recipeText({ presets }, source) {
  if (source === undefined || !/^[\w-]+$/.test(source)) return source;
  const all = presets();
  if (Object.hasOwn(all, source)) return all[source];
  throw new Error(`there is no preset "${source}" (${Object.keys(all).join(', ')})`);
}

/** Opens any number of models, and trains one run. @param {Host} host */
export function createService(host) {
  const stopper = new AbortController();
  return {
    shippedReader: async () => host.readShipped('reader.safetensors'),

    /** @param {Uint8Array} file @returns {Promise<Recipe>} */
    modelRecipe: async (file) => JSON.parse(at('the model', () => host.engine.modelRecipe(file))),

    /** @param {Uint8Array} file */
    open: async (file) => new Reader(host.engine, file),

    stop: async () => stopper.abort(),

    /** @param {import('./training.js').Job} job @param {Listener} listener */
    async train(job, listener) {
      const outcome = await carryOut(
        host,
        { ...job, recipe: recipeText(host, job.recipe) },
        {
          signal: stopper.signal,
          onData: (summary) => listener.onData(summary),
          findCheckpoint: (recipe) => listener.findCheckpoint(recipe),
          onProgress({ stage, epoch, fraction, loss }, { stages }) {
            const { kind, frozen, epochs } = stages[stage];
            const name = kind === 'pretrain' ? `layer ${frozen + 1}` : kind;
            listener.onProgress({ stage: name, epoch, epochs, fraction, loss });
          },
        },
      );
      const { model, checkpoint, history, progress } = outcome;
      try {
        if (checkpoint) return /** @type {const} */ ({ isStopped: true, checkpoint });
        const file = /** @type {Uint8Array<ArrayBuffer>} */ (model.save());
        const [result, { failure }] = [summarise(outcome), progress];
        return /** @type {const} */ ({ isStopped: false, file, result, history, failure });
      } finally {
        model.free();
      }
    },
  };
}

/** @typedef {ReturnType<typeof createService>} Service */
