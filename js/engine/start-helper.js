/** @type {import('./load.js').StartHelper} */
export const startHelper = (invitation) =>
  new Promise((resolve, reject) => {
    const worker = new Worker(new URL('./helper.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data: isReady }) => (isReady ? resolve : reject)(undefined);
    worker.onerror = reject;
    worker.postMessage(invitation);
  });
