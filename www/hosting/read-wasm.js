// The built site holds each wasm file gzipped, because many hosts would send all of its megabyte.
import { messageOf } from '../../js/engine/errors.js';
import { fetchWhole } from '../../js/engine/fetching.js';
import { fetchedChannel } from './fetched.js';
import { unzip } from './unzip.js';

/** @param {URL} wasm */
export async function readWasm(wasm) {
  const url = import.meta.env.DEV ? wasm.href : `${wasm}.gz`;
  const name = url.split('/').at(-1);
  // The name holds a hash, so any copy will do, and workers that start together share one download.
  for (const cache of /** @type {const} */ (['force-cache', 'reload'])) {
    const file = await fetchWhole(url, { cache }).catch((cause) => {
      throw new Error(`${name} did not arrive (${messageOf(cause)})`);
    });
    const bytes = await unzip(file)
      .arrayBuffer()
      .catch(() => undefined);
    if (bytes && new TextDecoder().decode(bytes.slice(0, 4)) === '\0asm') {
      fetchedChannel().postMessage(url);
      return bytes;
    }
  }
  throw new Error(`${name} is missing or damaged`);
}
