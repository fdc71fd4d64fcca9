import { readFiles } from './downloads.js';
import { Remote } from './remote.js';

/** @type {Record<string, string>} */
const URLS = import.meta.glob('../models/*.safetensors', { query: '?url', import: 'default', eager: true });

/** A model shipped with the page. It is downloaded when it is first opened. */
class StoredModel extends Remote {
  /** @param {string} name a file in models/, without its extension */
  constructor(name) {
    super();
    this.asset = { name: `${name}.safetensors`, url: URLS[`../models/${name}.safetensors`] };
  }

  /** @param {import('./host.js').Host} host */
  async create(host) {
    await readFiles([this.asset], ([file]) => host.call('openModel', this.id, file));
  }
}

/** @type {Record<string, StoredModel>} */
const models = {};

/** Views share each model. @param {string} name */
export function shippedModel(name) {
  models[name] ??= new StoredModel(name);
  return models[name];
}
