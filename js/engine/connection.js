// The caller's end of the line to a driver in a worker.
import { kindOf, messageOf, typed } from './errors.js';

/** @import { RunNotice } from './driven-run.js' */
/** @import { Driver, Notice } from './driver.js' */
/** @import { TypedError } from './errors.js' */
/** @import { Engine } from './load.js' */
/** @import { ImportOptions } from './wasm/simd/sdae.js' */
/** @typedef {{ notice: Notice } | { call: number, value?: unknown, refusal?: Omit<TypedError, 'name'> }} Message */
/** @typedef {{ name: string, size: number, read: () => Promise<Uint8Array> }} DataFile */
/**
 * What a platform supplies.
 * @typedef {object} Line
 * @property {(message: unknown, transfer: ArrayBuffer[]) => void} post
 * @property {() => void} end
 * @property {(isNeeded: boolean) => void} [hold] whether the program must stay alive for it
 *
 * @typedef {(receive: (message: Message) => void, fail: (cause: unknown) => void) => Line} Dial
 *
 * @typedef {object} Tenant something that lives in the worker
 * @property {(notice: RunNotice) => void} take
 * @property {(error: TypedError, isSuspect: boolean) => void} bereave the worker is gone
 */

/** The importer has this limit too, but could only apply it once so much had been read. */
const MAX_DATA_BYTES = 1e9;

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
    post: (message, transfer) => worker.postMessage(message, transfer),
    end: () => worker.terminate(),
  };
};

/** @param {File} file @returns {DataFile} */
export const dataFile = (file) => ({
  name: file.name,
  size: file.size,
  read: async () => new Uint8Array(await file.arrayBuffer()),
});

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
    return this.#send(method, args, []);
  }

  /** @param {string} method @param {unknown[]} args @param {ArrayBuffer[]} transfer @returns {Promise<any>} */
  #send(method, args, transfer) {
    return new Promise((resolve, reject) => {
      if (this.death) return reject(this.death);
      const call = newId();
      this.#line.post({ call, method, args }, transfer);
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

  /**
   * Reads a user's files. The caller closes `id`.
   * @param {DataFile[]} files
   * @param {ImportOptions | undefined} options
   * @param {Parameters<Driver['readFiles']>[2]} reading
   */
  importFiles(files, options, reading) {
    return this.#withImporter(files, async (id) => ({
      id,
      summary: await this.call('readFiles', id, options, reading),
    }));
  }

  /**
   * Every image in a user's files, for a model of this `recipe`.
   * @param {DataFile[]} files @param {ImportOptions | undefined} options @param {string} recipe
   * @returns {Promise<import('./wasm/simd/sdae.js').WholeImages>}
   */
  readWhole(files, options, recipe) {
    return this.#withImporter(files, async (id) => {
      const { value } = await this.call('ask', id, 'readWhole', [options, recipe]);
      this.close(id);
      return value;
    });
  }

  /** @template Found @param {DataFile[]} files @param {(id: number) => Promise<Found>} use */
  async #withImporter(files, use) {
    if (files.reduce((sum, { size }) => sum + size, 0) > MAX_DATA_BYTES)
      throw typed('data', 'the files pass the limit of 1 GB in all: gzip them, or use fewer rows');
    const id = newId();
    try {
      await this.call('openImporter', id);
      for (const { name, read } of files) {
        const bytes = await read();
        const buffer = /** @type {ArrayBuffer} */ (bytes.buffer);
        await this.#send('addFile', [id, name, bytes], bytes.length === buffer.byteLength ? [buffer] : []);
      }
      return await use(id);
    } catch (error) {
      this.close(id);
      throw kindOf(error) === 'crash'
        ? typed('crash', 'the engine crashed on these files, probably for want of memory')
        : error;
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
