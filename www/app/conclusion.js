// What the runs on show have shown, and why.
import { html, nothing } from 'lit/html.js';
import { conclusionOf } from '../lessons/experiments/conclusion.js';
import { answerFor } from '../runs/answers.js';
import { compute } from '../runs/pool.js';

/** @import { LessonState } from '../lessons/state.js' */

/** @param {LessonState} state @returns {{ finding: string, caveats?: string } | undefined} */
function liveConclusion({ experiment, lesson, runs, made, data }) {
  const stopped = runs.filter((run) => run.progress?.failure).map((run) => run.name);
  if (stopped.length > 0 && experiment.isOver)
    return { finding: `Training diverged (${stopped.join(', ')}): its steps were too large.` };
  if (!runs.every((run) => run.state === 'done')) return undefined;
  return answerFor(experiment, () =>
    conclusionOf(lesson, { runs, made, data }, (a, b) => compute('compare', a, b)),
  );
}

/** @param {LessonState} state */
export function conclusion(state) {
  const { experiment, lesson, recording, showsOtherRuns } = state;
  if (!lesson.conclude) return nothing;
  const reached = recording ?? liveConclusion(state);
  const kind = recording ? 'precomputed' : !reached ? 'waiting' : showsOtherRuns ? 'stale' : 'reached';
  const heading = {
    precomputed: `A precomputed run${showsOtherRuns ? ', with the default settings' : ''}.`,
    stale: 'The last run, with other settings.',
    reached: 'This run.',
    waiting: '',
  }[kind];
  const waiting = `${experiment.hasStarted ? '' : 'Press Train. '}What happened will be written here, from the numbers of this run.`;
  return html`<section class="conclusion" data-testid="conclusion" data-state=${kind} aria-label="Conclusion" aria-live="polite">
    <p><b>${heading}</b> <span class="finding">${reached?.finding ?? waiting}</span></p>
    ${reached && lesson.why ? html`<p><b>Why.</b> ${lesson.why}</p>` : nothing}
    <p class="caveats">${reached?.caveats}</p>
  </section>`;
}
