/** A download that brings nothing for this long is given up. */
const STALL_MS = 20_000;

/**
 * Fetches a whole file, and never waits for ever.
 * @param {string | URL} url
 * @param {{ cache?: RequestCache, onChunk?: (length: number) => void }} [options]
 */
export async function fetchWhole(url, { cache, onChunk } = {}) {
  const stopper = new AbortController();
  const wait = () =>
    setTimeout(() => stopper.abort(new Error(`nothing came for ${STALL_MS / 1000} s`)), STALL_MS);
  let timer = wait();
  try {
    const response = await fetch(url, { cache, signal: stopper.signal });
    if (response.status === 404) throw new Error('it is not on the server. If the site was updated, reload');
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, next) {
        clearTimeout(timer);
        timer = wait();
        onChunk?.(chunk.length);
        next.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
  } catch (error) {
    throw stopper.signal.reason ?? error;
  } finally {
    clearTimeout(timer);
  }
}
