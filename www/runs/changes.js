// One signal for "something that the page shows has changed".

/**
 * Progress is gathered, because each redraw holds up every thread that trains. What has just begun changes fastest,
 * so the wait is a share of the time since anything else happened.
 */
const GATHER = { leastMs: 200, mostMs: 500, share: 0.15 };

/** @type {Set<() => void>} */
const listeners = new Set();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
let isQueued = false;
let changedAt = 0;

/** Returns a way to stop listening. @param {() => void} listener */
export function onChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function tell() {
  if (isQueued) return;
  isQueued = true;
  queueMicrotask(() => {
    clearTimeout(timer);
    [timer, isQueued] = [undefined, false];
    for (const listener of listeners) listener();
  });
}

/** Tells the listeners before the next paint. */
export function changed() {
  changedAt = performance.now();
  tell();
}

/** Tells the listeners soon. */
export function progressed() {
  const wait = GATHER.share * (performance.now() - changedAt);
  timer ??= setTimeout(tell, Math.min(GATHER.mostMs, Math.max(GATHER.leastMs, wait)));
}
