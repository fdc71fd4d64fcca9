// The caller's end of the line to a driver in a worker.
import { messageOf, typed } from './errors.js';

/** @import { RunNotice } from './driven-run.js' */
/** @import { Driver, Notice } from './driver.js' */
/** @import { TypedError } from './errors.js' */
/** @import { Engine } from './load.js' */
/** @typedef {{ notice: Notice } | { call: number, value?: unknown, refusal?: Omit<TypedError, 'name'> }} Message */
/**
 * What a platform supplies.
 * @typedef {object} Line
 * @property {(message: unknown) => void} post
 * @property {() => void} end
 * @property {(isNeeded: boolean) => void} [hold] whether the program must stay alive for it
 *
 * @typedef {(receive: (message: Message) => void, fail: (cause: unknown) => void) => Line} Dial
 *
 * @typedef {object} Tenant something that lives in the worker
 * @property {(notice: RunNotice) => void} take
 * @property {(error: TypedError, isSuspect: boolean) => void} bereave the worker is gone
 */

let lastId = 0;
export const newId = () => ++lastId;

/** @param {Worker} worker @returns {Dial} */
export const webWorker = (worker) => (receive, fail) => {
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => {
    event.preventDefault();
    fail(event.message ?? 'its script did not load');
  };
  return {
    post: (message) => worker.postMessage(message),
    end: () => worker.terminate(),
  };
};

/** @template {Tenant} [T=Tenant] */
export class Connection {
  /** @type {Map<number, T>} */
  tenants = new Map();
  /** Which wasm build it runs, once known. */
  build = '';
  /** Why it is gone, if it is. @type {TypedError | undefined} */
  death;
  /** How many messages have come, as a sign of life. */
  heard = 0;
  /** @type {Map<number, { resolve: (value: any) => void, reject: (error: Error) => void }>} */
  #calls = new Map();
  /** @type {Map<string, Promise<void>>} */
  #shards = new Map();
  /** A notice can overtake the first answer. */
  #hasStarted = false;
  #line;

  /** @param {Dial} dial */
  constructor(dial) {
    this.#line = dial(
      (message) => this.#receive(message),
      (cause) => this.fail(cause),
    );
    this.call('build').then(
      (build) => Object.assign(this, { build }),
      (cause) => this.fail(cause),
    );
  }

  /**
   * @template {Exclude<keyof Driver, 'call'>} K
   * @param {K} method
   * @param {Parameters<Driver[K]>} args
   * @returns {Promise<Awaited<ReturnType<Driver[K]>>>}
   */
  call(method, ...args) {
    return new Promise((resolve, reject) => {
      if (this.death) return reject(this.death);
      const call = newId();
      this.#line.post({ call, method, args });
      this.#calls.set(call, { resolve, reject });
      this.#line.hold?.(true);
    });
  }

  /** @param {Message} message */
  #receive(message) {
    this.heard++;
    if ('notice' in message) {
      const { notice } = message;
      this.#hasStarted = true;
      return 'crash' in notice
        ? this.fail(notice.crash, notice.id)
        : this.tenants.get(notice.id)?.take(notice);
    }
    const { call, value, refusal } = message;
    const waiting = this.#calls.get(call);
    this.#calls.delete(call);
    this.#line.hold?.(this.#calls.size + this.tenants.size > 0);
    if (refusal) waiting?.reject(Object.assign(new Error(refusal.message), refusal));
    else waiting?.resolve(value);
  }

  /**
   * Calls one of the engine's free functions.
   * @template {'outline' | 'newSeed' | 'modelRecipe' | 'checkpointRecipe' | 'compare' | 'rasterise'} K
   * @param {K} name
   * @param {Parameters<Engine[K]>} args
   * @returns {Promise<ReturnType<Engine[K]>>}
   */
  compute(name, ...args) {
    return this.call('compute', name, args);
  }

  /** Frees an object. A worker that has died has nothing left to free. @param {number} id */
  close(id) {
    this.tenants.delete(id);
    this.call('close', id).catch(() => {});
  }

  /**
   * Resolves once these shards of MNIST are in the worker, each added once and in order.
   * @param {string[]} shards
   * @param {(shard: string, add: (files: Uint8Array[]) => Promise<void>) => Promise<void>} read
   */
  async addShards(shards, read) {
    for (const shard of shards) {
      const loaded =
        this.#shards.get(shard) ??
        read(shard, ([images, labels]) => this.call('addShard', shard, images, labels));
      this.#shards.set(shard, loaded);
      await loaded.catch((error) => {
        if (this.#shards.get(shard) === loaded) this.#shards.delete(shard);
        throw error;
      });
    }
  }

  /** Gives the worker up. @param {unknown} cause @param {number} [culprit] what it was working on, if that is known */
  fail(cause, culprit) {
    const error =
      this.build || this.#hasStarted
        ? typed('crash', `The engine crashed (${messageOf(cause)}).`)
        : typed('download', `Could not load the training engine: ${messageOf(cause)}.`);
    this.end(error, this.tenants.has(culprit ?? 0) ? culprit : undefined);
  }

  /** @param {TypedError} [error] @param {number} [culprit] */
  end(error = new Error('The worker was ended.'), culprit) {
    if (this.death) return;
    this.death = error;
    this.#line.end();
    for (const [id, tenant] of [...this.tenants]) tenant.bereave(error, (culprit ?? id) === id);
    for (const { reject } of this.#calls.values()) reject(error);
    this.#calls.clear();
  }
}
