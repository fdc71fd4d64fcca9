// Something that lives in a worker, and the pictures last fetched from it.
import { newId } from '../../js/engine/connection.js';
import { kindOf } from '../../js/engine/errors.js';
import { Pacer } from '../../js/engine/pacer.js';
import { changed, progressed } from './changes.js';
import { pickHost } from './pool.js';
import { questionOf } from './questions.js';

/** @import { Host } from './host.js' */
/** @import { RunNotice } from '../../js/engine/driven-run.js' */
/** @import * as Wasm from '../../js/engine/wasm/simd/sdae.js' */
/** @typedef {Omit<Wasm.Model & Wasm.Run, symbol>} Views */
/** The driver finishes work that comes in slices. @template {keyof Views} K @typedef {ReturnType<Views[K]> extends { result(): infer R } ? R : ReturnType<Views[K]>} Answer */

/** While training, a picture is redrawn at most this often, and each may take this share of the training time. */
const REFRESH_MS = 300;
const SHARE_OF_TIME = 0.004;
const MAX_PICTURES = 60;

/** @typedef {{ value?: any, refusal?: string, question?: string, version?: string, pacer: Pacer, isPending: boolean }} Picture */

export class Remote {
  id = newId();
  /** @type {Host | undefined} */
  host;
  isOpen = false;
  /** Resolves when the latest attempt to open it has ended, well or not. @type {Promise<unknown> | undefined} */
  opening;
  /** @type {Error | undefined} */
  error;
  /** Spent training. */
  seconds = 0;
  /** Changes whenever the pictures would. */
  version = '';
  /** Its worker crashed, perhaps through its fault, and it has gone on in another. */
  isRecovered = false;
  /** @type {Map<string, Picture>} */
  #pictures = new Map();

  get isBusy() {
    return false;
  }

  /** Whether its worker should be reporting on it. */
  get isComputing() {
    return false;
  }

  /** Whether it waits for a download, and may hold others up meanwhile. */
  get isWaiting() {
    return false;
  }

  /** Whether this will be training at the same time as `_other`. @param {Remote} _other */
  competesWith(_other) {
    return false;
  }

  /** Creates the object in the worker. @param {Host} _host @returns {Promise<void>} */
  async create(_host) {}

  /** @param {RunNotice} _notice */
  take(_notice) {}

  /** Called once the object exists. */
  opened() {}

  /** Does nothing if it is open, opening or has failed. @param {number} [mostWorkers] */
  open(mostWorkers) {
    if (this.host || this.error) return;
    const host = pickHost((other) => this.competesWith(other), mostWorkers);
    this.host = host;
    host.tenants.set(this.id, this);
    this.opening = this.watch(
      this.create(host).then(() => {
        if (this.host !== host) return host.close(this.id);
        this.isOpen = true;
        this.opened();
        changed();
      }),
    );
  }

  close() {
    this.host?.close(this.id);
    [this.host, this.isOpen] = [undefined, false];
  }

  /** Starts again in another worker. */
  move() {
    this.close();
    this.open();
  }

  /** Its worker is gone. A suspect is given one more try, and the innocent always are. @param {Error} error @param {boolean} isSuspect */
  bereave(error, isSuspect) {
    if (kindOf(error) !== 'crash' || (isSuspect && this.isRecovered)) return this.fail(error);
    this.isRecovered ||= isSuspect;
    this.move();
    changed();
  }

  /** @param {Error} error */
  fail(error) {
    this.error ??= error;
    changed();
  }

  get canRetry() {
    return ['download', 'missing-data', 'crash'].includes(kindOf(this.error) ?? '');
  }

  retry() {
    if (!this.canRetry) return;
    this.error = undefined;
    if (this.isOpen && !this.host?.death) this.opened();
    else this.move();
    changed();
  }

  /** Makes a failure of `work` this object's, unless it has since left that worker. @param {Promise<unknown> | undefined} work */
  watch(work) {
    const { host } = this;
    return work?.catch((error) => host === this.host && this.fail(error));
  }

  /**
   * @template {keyof Views} K
   * @param {K} method
   * @param {Parameters<Views[K]>} args
   * @returns {Promise<Answer<K>>}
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
   * @param {number} [share] of the training time that it may take
   * @returns {Answer<K> | undefined}
   */
  peek(method, args, slot, share = SHARE_OF_TIME) {
    const question = questionOf(method, args);
    const key = slot ?? question;
    const picture = this.#pictures.get(key) ?? {
      pacer: new Pacer(REFRESH_MS, (cost) => cost / share),
      isPending: false,
    };
    this.#pictures.delete(key);
    this.#pictures.set(key, picture);
    if (this.#pictures.size > MAX_PICTURES) this.#pictures.delete([...this.#pictures.keys()][0]);

    const { host, version } = this;
    const isNew = picture.question !== question;
    const isDue = picture.version !== version && (!this.isBusy || picture.pacer.isDue(this.seconds));
    if (host && this.isOpen && !host.death && !picture.isPending && (isNew || isDue)) {
      picture.isPending = true;
      host
        .call('ask', this.id, method, args)
        .then(
          ({ value, milliseconds }) => {
            Object.assign(picture, { value, refusal: undefined, question, version });
            picture.pacer.spent(this.seconds, milliseconds);
          },
          // A refusal is this picture's alone. After a crash it is asked for again.
          ({ message }) =>
            host.death || Object.assign(picture, { value: undefined, refusal: message, question, version }),
        )
        .then(() => {
          picture.isPending = false;
          (isNew || !this.isBusy ? changed : progressed)();
        });
    }
    return picture.value;
  }

  /** Why the latest question in a slot has no answer, if it was refused. @param {string} slot */
  refusal(slot) {
    return this.#pictures.get(slot)?.refusal;
  }
}
