// Shares the cores among the workers that are training, so that there are never more threads than cores.
import { onChange } from './changes.js';
import { liveHosts, mayUseThreads } from './pool.js';

const CORES = navigator.hardwareConcurrency || 1;

onChange(() => {
  const busy = liveHosts().filter((host) => [...host.tenants.values()].some((tenant) => tenant.isBusy));
  // With nothing to share, each keeps its threads, which sleep, and what it has learnt about their number.
  if (busy.length === 0) return;
  for (const host of liveHosts()) {
    const turn = busy.indexOf(host);
    const threads = turn < 0 || !mayUseThreads() ? 1 : Math.max(1, Math.floor((CORES + turn) / busy.length));
    if (host.threads === threads) continue;
    host.threads = threads;
    // A worker that has died is reported by its runs.
    host.call('useThreads', threads).catch(() => {});
  }
});
