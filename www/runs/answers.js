// Slow answers for drawing code, which cannot wait.
import { changed } from './changes.js';

/** @type {WeakMap<object, Map<string, any>>} */
const answers = new WeakMap();

/**
 * What `work` gives, once it has. It is done once for each `subject` and `topic`, and again if it fails.
 * @template T @param {object} subject @param {() => Promise<T>} work @returns {T | undefined}
 */
export function answerFor(subject, work, topic = '') {
  const known = answers.get(subject) ?? new Map();
  answers.set(subject, known);
  if (!known.has(topic)) {
    known.set(topic, undefined);
    work().then(
      (value) => {
        known.set(topic, value);
        changed();
      },
      // The run that was asked reports its own failure.
      () => known.delete(topic),
    );
  }
  return known.get(topic);
}
