// The test image that a lesson's figure is about.
import { quietButton } from '../widgets/inputs.js';

/** @import { LessonState } from './state.js' */

/** @param {LessonState} state @param {number} [arm] the run that is asked for it */
export const specimenOf = ({ runs, display }, arm = 0) =>
  runs[arm].peek('example', [display.example ?? 0], 'example');

/** @param {LessonState} state */
export const anotherButton = (state) =>
  quietButton(`Another ${state.data.item}`, () => state.show({ example: (state.display.example ?? 0) + 1 }));
