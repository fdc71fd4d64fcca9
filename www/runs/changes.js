// One signal for "something that the page shows has changed".

/** Progress from many runs is gathered for this long, so that drawing takes little from training. */
const GATHER_MS = 200;

/** @type {Set<() => void>} */
const listeners = new Set();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
let isQueued = false;

/** Returns a way to stop listening. @param {() => void} listener */
export function onChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Tells the listeners before the next paint. */
export function changed() {
  if (isQueued) return;
  isQueued = true;
  queueMicrotask(() => {
    clearTimeout(timer);
    [timer, isQueued] = [undefined, false];
    for (const listener of listeners) listener();
  });
}

/** Tells the listeners soon. */
export function progressed() {
  timer ??= setTimeout(changed, GATHER_MS);
}
