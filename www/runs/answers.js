// Slow answers for drawing code, which cannot wait.
import { changed } from './changes.js';

/** @type {WeakMap<object, { value?: any }>} */
const answers = new WeakMap();

/**
 * What `work` gives, once it has. It is done once for each `subject`, and again if it fails.
 * @template T @param {object} subject @param {() => Promise<T>} work @returns {T | undefined}
 */
export function answerFor(subject, work) {
  if (!answers.has(subject)) {
    answers.set(subject, {});
    work().then(
      (value) => {
        answers.set(subject, { value });
        changed();
      },
      // The run that was asked reports its own failure.
      () => answers.delete(subject),
    );
  }
  return answers.get(subject)?.value;
}
