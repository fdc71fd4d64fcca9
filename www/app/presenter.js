// Presenter mode: one thing a screen, stepped through by a clicker. The stylesheet hides all but the slide.

/** @import { LessonState } from '../lessons/state.js' */

/** The steps of the view on the page. Further figures go by their number. @param {HTMLElement} main */
function stepsOf(main) {
  const has = (/** @type {string} */ selector) => main.querySelector(selector);
  return [
    ...(has('.lesson') ? ['question'] : []),
    'figure',
    ...(has('[data-testid=train]') ? ['train'] : []),
    ...(has('.lesson .conclusion') ? ['conclusion'] : []),
    ...[...main.querySelectorAll('.more figure')].map((_, index) => `${index}`),
    ...(has('.coda') ? ['coda'] : []),
  ];
}

/** Where it is in the view. Infinity is its last step. */
let place = 0;

export const startAt = (/** @type {number} */ step) => {
  place = step;
};

/** Marks the slide, after each drawing. @param {HTMLElement} main */
export function showSlide(main) {
  const steps = stepsOf(main);
  const step = steps[Math.min(place, steps.length - 1)];
  main.dataset.slide = step === 'train' ? 'figure' : /^\d/.test(step) ? 'more' : step;
  for (const [index, figure] of main.querySelectorAll('.more figure').entries())
    figure.classList.toggle('slide', step === `${index}`);
}

/** Whether there was a step to take in this view. @param {HTMLElement} main @param {LessonState} state @param {number} by */
export function takeStep(main, state, by) {
  const steps = stepsOf(main);
  place = Math.min(place, steps.length - 1) + by;
  // Going back must not train again, and would otherwise show the figure twice.
  if (by < 0 && steps[place] === 'train') place--;
  if (steps[place] === 'train' && !state.experiment.isBusy) state.train();
  return place >= 0 && place < steps.length;
}
