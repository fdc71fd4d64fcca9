// `#platform` in a page, where the engine runs in workers: one for each run, and one for all models.
import { proxy, wrap } from 'comlink';

/** @import { Service } from '../service.js' */

/** @type {typeof import('../node/platform.js').startService} */
export async function startService() {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  /** @type {import('comlink').Remote<{ start: () => Promise<Service> }>} */
  const remote = wrap(worker);
  /** @type {Promise<never>} */
  const failure = new Promise((_, reject) => {
    worker.onerror = ({ message }) =>
      reject(new Error(`the engine did not start: ${message ?? 'no script'}`));
  });
  try {
    const service = await Promise.race([remote.start(), failure]);
    return { service, share: proxy, close: () => worker.terminate() };
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

/** @type {ReturnType<typeof startService> | undefined} */
let shared;

export async function sharedService() {
  shared ??= startService();
  try {
    return (await shared).service;
  } catch (error) {
    shared = undefined;
    throw error;
  }
}

/** @type {typeof import('../node/platform.js').dataFiles} */
export async function dataFiles(data) {
  return Array.from(data, (file) => {
    if (file instanceof File) return { name: file.name, content: file };
    throw new TypeError('in a page, each entry of data must be a File');
  });
}
