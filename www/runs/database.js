// An IndexedDB database that outlasts being closed by the browser, and gives way to other releases' tabs.
import { openDB } from 'idb';

/** @import { IDBPDatabase, IDBPTransaction, OpenDBCallbacks } from 'idb' */

/** @param {unknown} error */
const isLost = (error) => ['InvalidStateError', 'UnknownError'].includes(/** @type {Error} */ (error)?.name);

/** Why storage refused, as the start of a sentence. @param {unknown} error */
export function causeOf(error) {
  const { name } = /** @type {Error | undefined} */ (error) ?? {};
  if (name === 'VersionError') return 'A newer release of this page has taken over this browser’s storage';
  return name === 'QuotaExceededError'
    ? 'This browser’s storage is full'
    : 'This browser does not let the page store things';
}

/** Safari's private windows refuse a Blob, and take its bytes. @template T @param {Blob} file @param {(file: Blob | ArrayBuffer) => Promise<T>} put */
export const withFile = (file, put) =>
  put(file).catch(async (error) =>
    error?.name === 'UnknownError' ? put(await file.arrayBuffer()) : Promise.reject(error),
  );

export class Database {
  /** @type {Promise<IDBPDatabase> | undefined} */
  #opening;
  #open;

  /** @param {string} name @param {number} version @param {Pick<OpenDBCallbacks<unknown>, 'upgrade' | 'blocked'>} callbacks */
  constructor(name, version, callbacks) {
    this.#open = async () => {
      /** @type {IDBPDatabase} */
      const base = await openDB(name, version, {
        ...callbacks,
        blocking: () => this.#drop(base),
        terminated: () => this.#drop(base),
      });
      return base;
    };
  }

  /** @param {IDBPDatabase} base */
  #drop(base) {
    base.close();
    this.#opening = undefined;
  }

  /**
   * Safari drops the connections of a background tab, and does not always say so. So a failure is tried once more.
   * @template T @param {string[]} stores @param {(transaction: IDBPTransaction<unknown, string[], 'readwrite'>) => Promise<T>} work
   */
  transact(stores, work) {
    return this.#attempt(stores, work).catch((error) =>
      isLost(error) ? this.#attempt(stores, work) : Promise.reject(error),
    );
  }

  /** @template T @param {string[]} stores @param {(transaction: IDBPTransaction<unknown, string[], 'readwrite'>) => Promise<T>} work */
  async #attempt(stores, work) {
    this.#opening ??= this.#open();
    const base = await this.#opening.catch((error) => {
      this.#opening = undefined;
      throw error;
    });
    /** @type {IDBPTransaction<unknown, string[], 'readwrite'> | undefined} */
    let transaction;
    // WebKit freezes a page that is left, and its open transaction would block every other page.
    const abort = (/** @type {PageTransitionEvent} */ { persisted }) => persisted && transaction?.abort();
    addEventListener('pagehide', abort);
    try {
      transaction = base.transaction(stores, 'readwrite');
      return (await Promise.all([work(transaction), transaction.done]))[0];
    } catch (error) {
      if (isLost(error)) this.#drop(base);
      throw error;
    } finally {
      removeEventListener('pagehide', abort);
    }
  }
}
