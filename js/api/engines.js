// The API's workers, started when they are first needed, and again after a crash.
import { dial, hasWorkerForEachRun } from '#platform';
import { Connection } from '../engine/connection.js';

/** @type {Connection | undefined} */
let shared;

export function sharedEngine() {
  if (!shared || shared.death) shared = new Connection(dial);
  return shared;
}

/** @template T @param {(engine: Connection) => Promise<T>} work */
export async function withEngineForRun(work) {
  if (!hasWorkerForEachRun) return work(sharedEngine());
  const engine = new Connection(dial);
  return work(engine).finally(() => engine.end());
}
