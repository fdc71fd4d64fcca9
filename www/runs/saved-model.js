import { Remote } from './remote.js';
import { savedFile } from './saved-runs.js';

/** The model of a saved run, without the rest of the run. */
export class SavedModel extends Remote {
  #savedId;

  /** @param {import('./saved-runs.js').SavedRun} run */
  constructor({ id, recipe }) {
    super();
    this.#savedId = id;
    /** @type {import('../../js/engine/wasm/simd/sdae.js').Recipe} */
    this.recipe = JSON.parse(recipe);
  }

  /** @param {import('./host.js').Host} host */
  async create(host) {
    const file = await savedFile(this.#savedId);
    await host.call('openModel', this.id, new Uint8Array(await file.arrayBuffer()));
  }
}
