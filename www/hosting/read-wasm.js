// The built site holds each wasm file gzipped, because many hosts would send all of its megabyte.
import { fetchedChannel } from './fetched.js';

/** @param {Blob} file */
async function unzip(file) {
  // A host that labels the file `Content-Encoding: gzip` has had the browser unzip it.
  if ((await file.slice(0, 4).text()) === '\0asm') return file.arrayBuffer();
  return new Response(file.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}

/** @param {URL} wasm */
export async function readWasm(wasm) {
  const url = import.meta.env.DEV ? wasm.href : `${wasm}.gz`;
  const name = url.split('/').at(-1);
  // The name holds a hash, so any copy will do, and workers that start together share one download.
  for (const cache of /** @type {const} */ (['force-cache', 'reload'])) {
    const response = await fetch(url, { cache }).catch(() => {
      throw new Error(`${name} did not arrive`);
    });
    const bytes = await response
      .blob()
      .then(unzip)
      .catch(() => undefined);
    if (bytes) {
      fetchedChannel().postMessage(url);
      return bytes;
    }
  }
  throw new Error(`${name} is missing or damaged`);
}
