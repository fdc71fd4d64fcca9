// The page's side of one worker: its MNIST comes from downloads, and the visitor's data from storage.
import { Connection, newId, webWorker } from '../../js/engine/connection.js';
import { fingerprintIn } from '../../js/engine/fingerprint.js';
import { shardFiles, TEST_SHARD } from '../../js/engine/shards.js';
import sizes from '../data/sizes.json';
import { download, readFiles } from './downloads.js';
import { findOwnData } from './own-data.js';

/** @import { OwnSet } from './own-data.js' */
/** @import { Remote } from './remote.js' */

/** A worker that should be at work and says nothing for this long has hung, or been killed without a word. */
const SILENT_SECONDS = 60;

/** @type {Record<string, string>} */
const DATA_URLS = import.meta.glob('../data/*.gz', { query: '?url', import: 'default', eager: true });

/** @param {string} shard */
const shardAssets = (shard) =>
  shardFiles(shard).map((name) => ({
    name,
    url: DATA_URLS[`../data/${name}`],
    bytes: sizes[/** @type {keyof typeof sizes} */ (name)],
  }));

/** @extends {Connection<Remote>} */
export class Host extends Connection {
  /** How many it has been allowed. */
  threads = 1;
  /** The data set that was last asked for. Runs keep their own share of the images, so replacing it harms none.
   * @type {{ key: string, id: number } | undefined} */
  #held;
  /** Callers take turns, so that the data is not replaced under them. @type {Promise<unknown>} */
  #turn = Promise.resolve();

  constructor() {
    super(webWorker(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })));
    this.#watch(0, 0);
  }

  /** Counts ticks and not time, because a sleeping device does neither. @param {number} heard @param {number} silence */
  #watch(heard, silence) {
    if (this.death) return;
    const tenants = [...this.tenants.values()];
    const isExpected =
      !this.build || (tenants.some((one) => one.isComputing) && !tenants.some((one) => one.isWaiting));
    const seconds = isExpected && heard === this.heard ? silence + 1 : 0;
    if (seconds > SILENT_SECONDS) return this.fail(`it did not answer for ${SILENT_SECONDS} s`);
    const now = this.heard;
    setTimeout(() => this.#watch(now, seconds), 1000);
  }

  /** Resolves once these shards are in the worker. @param {string[]} shards */
  load(shards) {
    // All are fetched at once. A failure is reported to whoever needs the file, when it is fetched again.
    for (const asset of shards.flatMap(shardAssets)) download(asset).catch(() => {});
    return this.addShards(shards, (shard, add) => readFiles(shardAssets(shard), add));
  }

  /** @param {number} index */
  async testExample(index) {
    await this.load([TEST_SHARD]);
    return this.call('testExample', index);
  }

  /** @template T @param {OwnSet} set @param {(id: number) => Promise<T>} work */
  withData({ summary, file }, work) {
    const done = this.#turn.then(async () => {
      // Digits and their inverted copy have one fingerprint.
      const key = `${summary.fingerprint} ${summary.ink}`;
      if (this.#held?.key !== key) {
        if (this.#held) this.close(this.#held.id);
        this.#held = undefined;
        const id = newId();
        await this.call('openData', id, summary, new Uint8Array(await file.arrayBuffer()));
        this.#held = { key, id };
      }
      return work(this.#held.id);
    });
    this.#turn = done.catch(() => {});
    return done;
  }

  /** Checks a recipe, and fits it to the visitor's data if it names that. @param {string} text */
  async outline(text) {
    const fingerprint = fingerprintIn(text);
    const set = fingerprint ? await findOwnData(fingerprint) : undefined;
    const { recipe, changes } = set
      ? await this.withData(set, (id) => this.call('fit', id, text))
      : { recipe: text, changes: [] };
    return { outline: await this.compute('outline', recipe), recipe, changes, set };
  }
}
