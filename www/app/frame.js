// The frame that every lesson is drawn in.
import { html, nothing } from 'lit/html.js';
import { conclusionOf } from '../lessons/experiments/conclusion.js';
import { runButtons } from '../lessons/run-buttons.js';
import { answerFor } from '../runs/answers.js';
import { compute } from '../runs/pool.js';
import { address } from '../widgets/address.js';
import { duration } from '../widgets/format.js';
import { formula } from '../widgets/formula.js';
import { choice, quietButton, several, slider } from '../widgets/inputs.js';
import { runBar } from '../widgets/run-bar.js';
import { shareButtons } from '../widgets/share.js';
import { dataBar } from './data-bar.js';
import { LESSONS, ROUTES } from './routes.js';

/** @import { LessonState } from '../lessons/state.js' */
/** @import { Route } from './routes.js' */

/** A lesson that would take longer than this offers a run of about `SHORT_SECONDS`. */
const LONG_SECONDS = 60;
const SHORT_SECONDS = 30;

/** @param {LessonState} state */
const controls = (state) =>
  Object.entries(state.lesson.controls).map(([name, control]) => {
    if (control.kind === 'text') return nothing;
    const draw = { choice, slider, several }[control.kind];
    const { label, options } = (state.nextData.fingerprint && control.reworded?.(state.nextData)) || control;
    return draw(label, options, state.settings[name], (value) => state.set({ [name]: value }));
  });

/** @param {LessonState} state @param {{ left: number, total: number } | undefined} estimate */
function sizeOffer(state, estimate) {
  /** @param {number} size */
  function resize(size) {
    state.set({ size });
    state.train();
  }
  const { size } = state.settings;
  if (estimate && estimate.total > LONG_SECONDS && estimate.left > SHORT_SECONDS) {
    const smaller = Number(((size * SHORT_SECONDS) / estimate.total).toPrecision(1));
    return html`<p class="note">This will take about ${duration(estimate.total)} here. ${quietButton('Run a smaller version', () => resize(smaller))}</p>`;
  }
  return size < 1
    ? html`<p class="note">This is a smaller run, with fewer epochs. ${quietButton('Run it in full', () => resize(1))}</p>`
    : nothing;
}

/** @param {LessonState} state */
function conclusion(state) {
  const { experiment, lesson, isStale, runs, made, data } = state;
  if (!lesson.conclude) return nothing;
  const stopped = runs.filter((run) => run.progress?.failure).map((run) => run.name);
  const isComplete = runs.every((run) => run.state === 'done');
  const failure =
    stopped.length > 0 && experiment.isOver
      ? `Training diverged (${stopped.join(', ')}): its steps were too large.`
      : undefined;
  const reached = isComplete
    ? answerFor(experiment, () =>
        conclusionOf(lesson, { runs, made, data }, (a, b) => compute('compare', a, b)),
      )
    : undefined;
  const words = reached ? html`${reached.finding} <span class="caveats">${reached.caveats}</span>` : failure;
  const waiting = experiment.hasStarted
    ? 'This will be written when the run ends.'
    : 'Press Train. This will be written from the numbers that you get.';
  return html`<section class="conclusion ${words && !isStale ? 'reached' : ''}" aria-live="polite">
    <h2>${words && isStale ? 'What the last run showed, with other settings' : 'What this run shows'}</h2>
    <p data-testid=${words ? 'conclusion' : nothing}>${words ?? waiting}</p>
  </section>`;
}

/** @param {Route} route @param {LessonState} state */
export function frame(route, state) {
  const { lesson } = state;
  const [previous, next] = [-1, 1].map((by) => ROUTES[ROUTES.indexOf(route) + by]);
  const number = LESSONS.indexOf(route) + 1;
  const estimate = state.experiment.estimate();
  const classes = [lesson.isFigureFirst && 'figure-first', state.isStale && 'stale'];
  const [question, text] = [lesson.question, lesson.text].map((words) =>
    typeof words === 'function' ? words(state.nextData, state.settings) : words,
  );
  const place = number
    ? `Lesson ${number} of ${LESSONS.length} · ${route.title}`
    : lesson.choosesData
      ? route.title
      : 'The Lab';
  const isOnMnist = !state.isStale && state.runs.some((run) => run.recipe?.data?.set === 'mnist');
  return html`<article class="lesson ${classes.filter(Boolean).join(' ')}">
    <header>
      <p class="eyebrow">${place}${isOnMnist ? html`<span> · MNIST</span>` : nothing}</p>
      <h1 tabindex="-1">${question}</h1>
      ${lesson.choosesData ? nothing : dataBar(state)}
    </header>
    <div class="text">${[text].flat().map((paragraph) => html`<p>${paragraph}</p>`)}${lesson.formula ? formula(lesson.formula) : nothing}</div>
    <div class="knobs">
      ${controls(state)} ${lesson.knobs?.(state)}
      <div class="row share">${lesson.hasOwnSeed || lesson.placesRunBar ? nothing : runButtons(state)}${lesson.choosesData ? nothing : shareButtons(() => address(state.id, state.query))}</div>
      ${lesson.hasOwnSeed ? nothing : sizeOffer(state, estimate)}
    </div>
    <div class="stage">${lesson.placesRunBar ? nothing : runBar(state, estimate)} ${lesson.figure(state)} ${conclusion(state)}</div>
    <div class="more">${lesson.details?.(state)}</div>
    <nav class="pager" aria-label="Previous and next">
      ${previous ? html`<a rel="prev" href=${address(previous.id)}>← ${previous.title}</a>` : nothing}
      ${next ? html`<a rel="next" href=${address(next.id)}>${next.title} →</a>` : nothing}
    </nav>
  </article>`;
}
