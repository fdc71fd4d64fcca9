import { serve } from './serve.js';
import { startHelper } from './start-helper.js';

/** Makes this worker a driver. @param {(url: URL) => Promise<BufferSource>} read fetches the wasm */
export function serveInWorker(read) {
  // Unlike a timer, a message to oneself is not slowed in a hidden tab.
  const { port1, port2 } = new MessageChannel();
  serve(self, [read, startHelper], (work) => {
    port1.onmessage = work;
    port2.postMessage(null);
  });
}
