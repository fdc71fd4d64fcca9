// Something that lives in a worker, and the pictures last fetched from it.
import { changed, progressed } from './changes.js';
import { DownloadError } from './downloads.js';
import { MissingDataError } from './own-data.js';
import { pickHost } from './pool.js';

/** @import { Host } from './host.js' */
/** @import { RunReport } from './worker.js' */
/** @import * as Wasm from '../../js/engine/wasm/simd/sdae.js' */
/** @typedef {Omit<Wasm.Model & Wasm.Run, symbol>} Views */

/** While training, a picture is redrawn at most this often, and each may take this share of the training time. */
const REFRESH_MS = 300;
const SHARE_OF_TIME = 0.004;
const MAX_PICTURES = 40;

/** @typedef {{ value?: any, question?: string, version?: string, dueAt: number, paidAt: number, isPending: boolean }} Picture */

let lastId = 0;

export class Remote {
  id = ++lastId;
  /** @type {Host | undefined} */
  host;
  isOpen = false;
  /** @type {Error | undefined} */
  error;
  /** Spent training. */
  seconds = 0;
  /** Changes whenever the pictures would. */
  version = '';
  /** @type {Map<string, Picture>} */
  #pictures = new Map();

  get isBusy() {
    return false;
  }

  /** Whether this will be training at the same time as `_other`. @param {Remote} _other */
  competesWith(_other) {
    return false;
  }

  /** Creates the object in the worker. @param {Host} _host @returns {Promise<void>} */
  async create(_host) {}

  /** @param {RunReport} _report */
  takeReport(_report) {}

  /** Called once the object exists. */
  opened() {}

  /** Does nothing if it is open, opening or has failed. */
  open() {
    if (this.host || this.error) return;
    const host = pickHost((other) => this.competesWith(other));
    this.host = host;
    host.tenants.set(this.id, this);
    this.watch(
      this.create(host).then(() => {
        if (this.host !== host) return host.call('close', this.id);
        this.isOpen = true;
        this.opened();
        changed();
      }),
    );
  }

  close() {
    // A worker that has died has nothing left to free.
    if (this.isOpen) this.host?.call('close', this.id).catch(() => {});
    this.host?.tenants.delete(this.id);
    [this.host, this.isOpen] = [undefined, false];
  }

  /** Starts again in another worker. */
  move() {
    this.close();
    this.open();
  }

  /** @param {Error} error */
  fail(error) {
    this.error ??= error;
    changed();
  }

  get canRetry() {
    return this.error instanceof DownloadError || this.error instanceof MissingDataError;
  }

  retry() {
    if (!this.canRetry) return;
    this.error = undefined;
    if (this.isOpen) this.opened();
    else this.move();
    changed();
  }

  /** Makes a failure of `work` this object's, unless it has since left that worker. @param {Promise<unknown> | undefined} work */
  watch(work) {
    const { host } = this;
    work?.catch((error) => host === this.host && this.fail(error));
  }

  /**
   * @template {keyof Views} K
   * @param {K} method
   * @param {Parameters<Views[K]>} args
   * @returns {Promise<ReturnType<Views[K]>>}
   */
  async ask(method, ...args) {
    if (!this.host) throw new Error('This model is no longer loaded.');
    return (await this.host.call('ask', this.id, method, args)).value;
  }

  /**
   * The latest answer to a question, at once, while a fresher one is fetched if it is due. Drawing code calls
   * this at every change, so only what is on the page is ever computed.
   * @template {keyof Views} K
   * @param {K} method
   * @param {Parameters<Views[K]>} args
   * @param {string} [slot] questions in one slot replace each other, and the old answer shows meanwhile
   * @returns {ReturnType<Views[K]> | undefined}
   */
  peek(method, args, slot) {
    const question =
      method + JSON.stringify(args, (_, value) => (value instanceof Uint8Array ? value.join() : value));
    const key = slot ?? question;
    const picture = this.#pictures.get(key) ?? { dueAt: 0, paidAt: 0, isPending: false };
    this.#pictures.delete(key);
    this.#pictures.set(key, picture);
    if (this.#pictures.size > MAX_PICTURES) this.#pictures.delete([...this.#pictures.keys()][0]);

    const { host, version } = this;
    const isNew = picture.question !== question;
    const isAffordable = performance.now() >= picture.dueAt && this.seconds >= picture.paidAt;
    const isDue = picture.version !== version && (!this.isBusy || isAffordable);
    if (host && this.isOpen && !host.death && !picture.isPending && (isNew || isDue)) {
      picture.isPending = true;
      const answered = host.call('ask', this.id, method, args).then(({ value, milliseconds }) => {
        picture.value = value;
        picture.dueAt = performance.now() + REFRESH_MS;
        picture.paidAt = this.seconds + milliseconds / 1000 / SHARE_OF_TIME;
      });
      this.watch(
        answered.finally(() => {
          Object.assign(picture, { question, version, isPending: false });
          (isNew || !this.isBusy ? changed : progressed)();
        }),
      );
    }
    return picture.value;
  }
}
