// The frame that every lesson is drawn in.
import { html, nothing } from 'lit/html.js';
import { runButtons } from '../lessons/run-buttons.js';
import { address } from '../widgets/address.js';
import { duration } from '../widgets/format.js';
import { formula } from '../widgets/formula.js';
import { choice, quietButton, several, slider } from '../widgets/inputs.js';
import { runBar, speed } from '../widgets/run-bar.js';
import { shareButtons } from '../widgets/share.js';
import { conclusion } from './conclusion.js';
import { dataBar } from './data-bar.js';
import { LESSONS, TOOLS } from './routes.js';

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

/** @param {LessonState} state @param {import('../lessons/state.js').Worded<any>} words */
const worded = (state, words) =>
  typeof words === 'function' ? words(state.nextData, state.settings) : words;

/** @param {LessonState} state */
const paragraphs = (state) =>
  worded(state, state.lesson.text).map((/** @type {unknown} */ paragraph) => html`<p>${paragraph}</p>`);

/** @param {LessonState} state */
const share = (state) => shareButtons(() => address(state.id, state.query));

/** The Lab and Your data. @param {Route} route @param {LessonState} state */
function toolFrame(route, state) {
  const { lesson, experiment } = state;
  return html`<article class="tool ${state.isStale ? 'stale' : ''}">
    <header><h1 tabindex="-1">${route.question}</h1>${lesson.choosesData ? nothing : dataBar(state)}</header>
    <div class="text">${paragraphs(state)}</div>
    <div class="knobs">${lesson.choosesData ? nothing : html`<div class="row share">${share(state)}</div>`}${lesson.knobs?.(state)}</div>
    <div class="stage">${lesson.choosesData ? nothing : runBar(state, experiment.estimate(), speed(experiment))}${lesson.figure(state)}</div>
    <div class="more">${lesson.details?.(state)}</div>
  </article>`;
}

/** @param {LessonState} state */
const coda = ({ lesson: { today, sources = [] } }) =>
  html`<footer class="coda">
    <section><h2>Where it lives today</h2><p>${today}</p></section>
    <section><h2>Sources</h2><ul>${sources.map((source) => html`<li>${source}</li>`)}</ul></section>
  </footer>`;

/** @param {Route} route @param {LessonState} state */
export function frame(route, state) {
  if (TOOLS.includes(route)) return toolFrame(route, state);
  const { lesson, experiment } = state;
  const estimate = experiment.estimate();
  const marks = `${state.showsOtherRuns ? 'stale' : ''} ${state.recording ? 'precomputed' : ''}`;
  const parts = { runBar: runBar(state, estimate), conclusion: conclusion(state) };
  if (lesson.page) return html`<article class="front ${marks}">${lesson.page(state, parts)}</article>`;
  const index = LESSONS.indexOf(route);
  const [previous, next] = [LESSONS[index - 1], LESSONS[index + 1] ?? TOOLS[0]];
  return html`<article class="lesson ${marks} ${lesson.isFigureFirst ? 'figure-first' : ''}">
    <div class="words">
      <header>
        <p class="eyebrow">${route.chapter} · ${index + 1}. ${route.title}</p>
        <h1 tabindex="-1">${route.question}</h1>
      </header>
      ${dataBar(state)}
      <div class="text">${paragraphs(state)}</div>
      <div class="machine">${lesson.machine?.(state)}</div>
      <p class="guess"><b>Guess first.</b> ${worded(state, lesson.guess)}</p>
      ${lesson.formula ? formula(lesson.formula, lesson.symbols) : nothing}
    </div>
    <div class="stage">
      ${parts.runBar}
      <div class="controls">${controls(state)}${lesson.knobs?.(state)}${sizeOffer(state, estimate)}</div>
      ${lesson.figure(state)} ${parts.conclusion}
    </div>
    <div class="row extras">
      ${runButtons(state)}${share(state)}
      <details><summary>Speed</summary>${speed(experiment)}</details>
    </div>
    <div class="more">${lesson.details?.(state)}</div>
    ${coda(state)}
    <nav class="pager" aria-label="Previous and next">
      ${previous ? html`<a rel="prev" href=${address(previous.id)}>← ${previous.title}</a>` : nothing}
      <a rel="next" href=${address(next.id)}>${next.title}: ${next.question} →</a>
    </nav>
  </article>`;
}
