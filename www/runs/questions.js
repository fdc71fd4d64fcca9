// A question to the engine, and its answers, as text. scripts/record.js writes what the page reads.

/** Stands for an array that may be long: FNV-1a, twice. @param {ArrayBufferView} array */
function digest({ buffer, byteOffset, byteLength }) {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  // Kept in an array, the hashes make no garbage.
  const hashes = Int32Array.of(0x811c9dc5, 1);
  for (let at = 0; at < 2 * byteLength; at++)
    hashes[at & 1] = Math.imul(hashes[at & 1] ^ bytes[at >> 1], 0x1000193);
  return hashes.join();
}

/** @param {string} method @param {unknown[]} args */
export const questionOf = (method, args) =>
  method + JSON.stringify(args, (_, value) => (ArrayBuffer.isView(value) ? digest(value) : value));

const ARRAYS = { Uint8Array, Float32Array };

/** For `JSON.parse`: a typed array is written as its type and its bytes in base64. @param {string} _ @param {any} value */
export function withArrays(_, value) {
  const Type = value?.typedArray && ARRAYS[/** @type {keyof typeof ARRAYS} */ (value.typedArray)];
  return Type ? new Type(Uint8Array.from(atob(value.bytes), (char) => char.charCodeAt(0)).buffer) : value;
}
