// Errors carry a `kind`, so that nobody has to match on their words.

/**
 * `crash` is the engine's own fault, and `download` a file that did not arrive whole. A `question` is the file
 * readers', which an option would settle. The engine gives the others.
 * @typedef {import('./wasm/simd/sdae.js').EngineError['kind'] | 'question' | 'crash' | 'download'} Kind
 * @typedef {Error & { kind?: Kind, field?: string, question?: import('./wasm/readers/sdae.js').Question }} TypedError
 */

/** @param {Kind} kind @param {string} message @returns {TypedError} */
export const typed = (kind, message) => Object.assign(new Error(message), { kind });

/** @param {unknown} error */
export const kindOf = (error) => /** @type {TypedError | undefined} */ (error)?.kind;

/** @param {unknown} cause */
export const messageOf = (cause) => (cause instanceof Error ? cause.message : `${cause}`);

/** The same error, with `place` before its message. @param {string} place @param {unknown} cause @returns {TypedError} */
export const placed = (place, cause) =>
  Object.assign(new Error(`${place}: ${messageOf(cause)}`, { cause }), { .../** @type {object} */ (cause) });

/** Names `place` in any error of `work`. @template T @param {string} place @param {() => T} work */
export function at(place, work) {
  try {
    return work();
  } catch (cause) {
    throw placed(place, cause);
  }
}

/** For `catch`: names `place` in a refusal. A crash is not its fault. @param {string} place @returns {(cause: unknown) => never} */
export const blame = (place) => (cause) => {
  throw kindOf(cause) === 'crash' ? cause : placed(place, cause);
};
