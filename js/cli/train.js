// For the project's scripts, which need more of a run than the API gives: the engine's own model and progress.
import { carryOut } from '../api/training.js';
import { host } from '../../scripts/engine.js';

/** @import { Hooks, Job } from '../api/training.js' */

export { summarise } from '../api/training.js';

/**
 * Carries a recipe out to its end, or until it diverges.
 * @param {string} recipe JSON
 * @param {Pick<Job, 'seed' | 'from'> & Pick<Hooks, 'onProgress'>} [options]
 */
export const train = (recipe, { onProgress, ...job } = {}) =>
  carryOut(host, { ...job, recipe }, { onProgress });
