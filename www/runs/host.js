// The page's side of one worker.
import { proxy, wrap } from 'comlink';
import sizes from '../data/sizes.json';
import { DownloadError, download, readFiles } from './downloads.js';
import { fingerprintIn } from '../../js/engine/fingerprint.js';
import { findOwnData } from './own-data.js';
import { shardFiles, TEST_SHARD } from '../../js/engine/shards.js';

/** @import { Notice, WorkerApi } from './worker.js' */
/** @import { Remote } from './remote.js' */

/** @type {Record<string, string>} */
const DATA_URLS = import.meta.glob('../data/*.gz', { query: '?url', import: 'default', eager: true });

/** @param {string} shard */
const shardAssets = (shard) =>
  shardFiles(shard).map((name) => ({
    name,
    url: DATA_URLS[`../data/${name}`],
    bytes: sizes[/** @type {keyof typeof sizes} */ (name)],
  }));

/** Starts fetching shards before any worker is ready for them. @param {string[]} shards */
function prefetch(shards) {
  // A failure is reported to whoever needs the file, when it is fetched again.
  for (const asset of shards.flatMap(shardAssets)) download(asset).catch(() => {});
}

export class Host {
  /** What lives in this worker. @type {Map<number, Remote>} */
  tenants = new Map();
  /** Which wasm build it runs, once known. */
  build = '';
  /** Why it is gone, if it is. @type {Error | undefined} */
  death;

  #worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  /** @type {any} */
  #api = wrap(this.#worker);
  /** Rejects the calls that are waiting for an answer. @type {Set<(error: Error) => void>} */
  #waiting = new Set();
  /** @type {Map<string, Promise<void>>} */
  #shards = new Map();

  constructor() {
    /** @param {unknown} cause */
    const failToStart = (cause) => this.build || this.#die(new DownloadError('the training engine', cause));
    this.#worker.onerror = () => failToStart('its script did not load');
    this.call(
      'start',
      proxy((notice) => this.#take(notice)),
    ).then((build) => {
      this.build = build;
    }, failToStart);
  }

  /**
   * @template {keyof WorkerApi} K
   * @param {K} method
   * @param {Parameters<WorkerApi[K]>} args
   * @returns {Promise<Awaited<ReturnType<WorkerApi[K]>>>}
   */
  call(method, ...args) {
    return new Promise((resolve, reject) => {
      if (this.death) return reject(this.death);
      this.#waiting.add(reject);
      this.#api[method](...args)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  /** Resolves once these shards are in the worker. @param {string[]} shards */
  async load(shards) {
    prefetch(shards);
    for (const shard of shards) {
      const loaded =
        this.#shards.get(shard) ??
        readFiles(shardAssets(shard), ([images, labels]) => this.call('addShard', shard, images, labels));
      this.#shards.set(shard, loaded);
      await loaded.catch((error) => {
        if (this.#shards.get(shard) === loaded) this.#shards.delete(shard);
        throw error;
      });
    }
  }

  /** @param {number} index */
  async testExample(index) {
    await this.load([TEST_SHARD]);
    return this.call('testExample', index);
  }

  /** For a worker outside the pool. */
  end() {
    this.#die(new Error('The worker was ended.'));
  }

  /** Checks a recipe, and fits it to the visitor's data if it names that. @param {string} recipe */
  async outline(recipe) {
    const fingerprint = fingerprintIn(recipe);
    const set = fingerprint ? await findOwnData(fingerprint) : undefined;
    return { ...(await this.call('outline', recipe, set)), set };
  }

  /** @param {Notice} notice */
  #take(notice) {
    if ('report' in notice) return this.tenants.get(notice.report[0])?.takeReport(notice.report[1]);
    const [culprit, message] = notice.trap;
    this.#die(new Error(`The engine crashed (${message}) and was restarted. Reset to try again.`), culprit);
  }

  /** @param {Error} error @param {number} [culprit] the others are innocent, and move to a new worker */
  #die(error, culprit) {
    if (this.death) return;
    this.death = error;
    this.#worker.terminate();
    for (const [id, tenant] of [...this.tenants]) {
      if (culprit === undefined || id === culprit) tenant.fail(error);
      else tenant.move();
    }
    for (const reject of this.#waiting) reject(error);
  }
}
