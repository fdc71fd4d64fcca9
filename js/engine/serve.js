// The worker's end of the line to a `Connection`.
import { Driver } from './driver.js';
import { kindOf, messageOf } from './errors.js';
import { loadEngine } from './load.js';

/** @import { Message } from './connection.js' */
/** @import { TypedError } from './errors.js' */

/**
 * @param {{ postMessage(message: Message): void, addEventListener(type: 'message', listener: (event: any) => void): void }} port
 * @param {Parameters<typeof loadEngine>} loading
 * @param {ConstructorParameters<typeof Driver>[2]} later
 */
export function serve(port, loading, later) {
  const started = loadEngine(...loading).then(
    (loaded) => new Driver(loaded, (notice) => port.postMessage({ notice }), later),
  );
  // Each call reports a failure to start.
  started.catch(() => {});
  port.addEventListener('message', async ({ data: { call, method, args } }) => {
    try {
      port.postMessage({ call, value: await (await started).call(method, args) });
    } catch (error) {
      // An error's own fields do not cross by themselves.
      const { field } = /** @type {TypedError} */ (error);
      port.postMessage({
        call,
        refusal: { message: messageOf(error), kind: kindOf(error), field },
      });
    }
  });
}
