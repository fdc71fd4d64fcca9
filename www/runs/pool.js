// The workers, started as they are needed.
import { kindOf } from '../../js/engine/errors.js';
import { Host } from './host.js';

/** @import { Remote } from './remote.js' */
/** @import { Engine } from '../../js/engine/load.js' */

const CORES = navigator.hardwareConcurrency || 2;
/** A worker costs about 40 MB, with its own copy of the data, and a thread 4 MB. So further cores become threads. */
const USUAL_WORKERS = Math.min(CORES, 2);
/** Only a sweep has so many runs that this is worth the memory. */
export const MAX_WORKERS = Math.min(CORES, 6);

/** @type {Host[]} */
let hosts = [];

/** Some browsers crash only with shared memory in use (WebKit's bug 303387), so after one such crash there are no more threads. */
let areThreadsSuspect = false;

export const mayUseThreads = () => !areThreadsSuspect;

export const liveHosts = () => hosts.filter((host) => !host.death);

/**
 * The worker with the least to do.
 * @param {(tenant: Remote) => boolean} [competes] whether something that is idle now will soon be busy
 * @param {number} [most] workers that there may be
 */
export function pickHost(competes, most = USUAL_WORKERS) {
  areThreadsSuspect ||= hosts.some((host) => kindOf(host.death) === 'crash' && host.threads > 1);
  hosts = liveHosts();
  /** @param {Host} host */
  const load = (host) =>
    [...host.tenants.values()].filter((tenant) => tenant.isBusy || competes?.(tenant)).length;
  // A sweep's further workers give their memory back once all is quiet.
  const isQuiet = hosts.every((host) => load(host) === 0);
  for (const host of isQuiet ? hosts.slice(most) : []) if (host.tenants.size === 0) host.end();
  hosts = liveHosts();
  if (hosts.length < most && hosts.every(load)) hosts.push(new Host());
  return hosts.slice(0, most).reduce((best, host) => (load(host) < load(best) ? host : best));
}

/**
 * Calls one of the engine's free functions.
 * @template {'outline' | 'newSeed' | 'modelRecipe' | 'compare' | 'rasterise'} K
 * @param {K} name
 * @param {Parameters<Engine[K]>} args
 * @returns {Promise<ReturnType<Engine[K]>>}
 */
export const compute = (name, ...args) => despiteCrash((host) => host.compute(name, ...args));

/** Tries once more in a new worker if the first crashes. @template T @param {(host: Host) => Promise<T>} work */
export const despiteCrash = (work) =>
  work(pickHost()).catch((error) => (kindOf(error) === 'crash' ? work(pickHost()) : Promise.reject(error)));
