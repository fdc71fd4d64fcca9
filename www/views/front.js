// The front page: the whole idea on one screen, and the chapters under it.
import { html, nothing } from 'lit/html.js';
import { CHAPTERS } from '../lessons/contents.js';
import { read, SHIPPED } from '../lessons/draw/readers.js';
import denoising from '../lessons/experiments/filters.js';
import { rasterised } from '../runs/drawings.js';
import { shippedModel } from '../runs/stored-model.js';
import { address } from '../widgets/address.js';
import { liveFilters } from '../widgets/filters.js';
import { fixed, numbers } from '../widgets/format.js';
import { flowOf, hourglass } from '../widgets/hourglass.js';
import { slider } from '../widgets/inputs.js';
import { note } from '../widgets/layout.js';
import { hasLine, pad } from '../widgets/pad.js';
import { oneTile } from '../widgets/tiles.js';

/** @import { Lesson, LessonState } from '../lessons/state.js' */
/** @import { Run } from '../runs/run.js' */

/** @type {Record<string, string>} */
const THUMBNAILS = import.meta.glob('../results/lessons/*.webp', {
  query: '?url',
  import: 'default',
  eager: true,
});
const MODELS = ['plain', 'denoiser'].map(shippedModel);
const LEVELS = numbers([0, 10, 20, 30, 40, 50, 60, 70], (level) => `${level}%`);
const ROWS = ['Trained on clean digits (0%)', 'Trained on damaged digits (20%)'];

/** A test digit, until the visitor draws. @param {LessonState} state */
function specimen({ display: { strokes }, runs }) {
  const tiles = hasLine(strokes) ? rasterised(strokes) : undefined;
  return tiles ? { tiles } : runs[0].peek('example', [0]);
}

/** @param {LessonState} state */
const feed = ({ display }) => ({
  corruption: /** @type {const} */ ({ kind: 'mask', level: display.damage / 100 }),
});

/** @param {LessonState} state */
function inputs(state) {
  const [{ strokes, damage }, shown] = [state.display, specimen(state)];
  const flow = flowOf(state.runs[0], { specimen: shown, feed: feed(state) });
  const reading = read(SHIPPED.model, shown && { pixels: shown.tiles.pixels });
  return html`<div class="inputs">
    <section>
      <h2>1. Draw a digit</h2>
      <div class="slate">${strokes.length === 0 ? oneTile('A test digit', shown?.tiles) : nothing}${pad({ strokes, hint: '', onChange: (strokes) => state.show({ strokes }) })}</div>
      <p class="row spread reads"><span>${reading?.sure === false ? 'Perhaps' : 'It reads'} <b data-testid="prediction">${reading?.digit ?? '…'}</b></span>
        <button class="quiet" data-testid="clear" @click=${() => state.show({ strokes: [] })}>Clear</button></p>
    </section>
    <section>
      <h2 class="part noise">2. Damage it</h2>
      ${oneTile('The damaged digit', flow?.corrupted)}
      ${slider('Pixels blanked', LEVELS, damage, (damage) => state.show({ damage }))}
    </section>
  </div>`;
}

/** @param {LessonState} state @param {Run} run @param {number} arm */
function machine(state, run, arm) {
  const view = { specimen: specimen(state), feed: feed(state) };
  const flow = flowOf(run, view);
  const { content } = liveFilters(run, { across: 8, down: 4, count: 32, lights: flow?.layers[0].values });
  const intake = html`<div class="intake">${content}<span class="part encoder">the encoder’s filters: those that fire light up</span></div>`;
  return html`<section>
    <h2>${ROWS[arm]} <span class="note">error <span data-testid="restoring-error">${fixed(flow?.error, 1)}</span></span></h2>
    ${hourglass(run, { ...view, intake })}
  </section>`;
}

const chapters = () =>
  CHAPTERS.map(
    ({ title, about, lessons }) => html`<section>
      <h2>${title}</h2>${note(about)}
      <div class="lessons">${lessons.map(
        ({ id, title, question }) => html`<a href=${address(id)}>
          <img src=${THUMBNAILS[`../results/lessons/${id}.webp`] ?? nothing} alt="" loading="lazy" width="440" height="220" /><b>${title}</b>${question}
        </a>`,
      )}</div>
    </section>`,
  );

/** @type {Lesson} */
export default {
  declines: () => 'The pad reads digits, so this page stays on MNIST.',
  controls: {},
  runs: (settings, data) =>
    denoising.runs({ ...settings, levels: [0, 20], noise: 'mask', pace: 'filters' }, { ...data, classes: 0 }),
  text: [],
  models: MODELS,
  loading: { isLazy: true },
  display: { strokes: [], damage: 30 },
  // The picture comes first, and the models that make it follow the pen come after it.
  react({ recording, experiment }) {
    if (recording || experiment.hasStarted)
      for (const model of [SHIPPED.model, ...(recording ? MODELS : [])]) model.open();
  },
  figure: (state) =>
    html`<figure class="machines" data-testid="figure">${inputs(state)}<div class="pair">${state.runs.map((run, arm) => machine(state, run, arm))}</div></figure>`,

  page(state, { runBar }) {
    const status = state.recording
      ? 'These two were trained earlier. Train both from scratch, here, in about 12 seconds.'
      : 'These two are trained on this device, and differ only in the damage.';
    return html`<div class="opening">
        <header>
          <h1 tabindex="-1">An autoencoder turns a picture into a code, and the code back into the picture.</h1>
          <p>Damage the picture first, and it has to learn what digits are made of.</p>
        </header>
        ${state.lesson.figure(state)}
        <div class="invitation"><p data-testid="conclusion">${status}</p>${runBar}</div>
      </div>
      <div class="chapters">
        ${chapters()}
        <section><h2>On your own</h2><p><a href=${address('lab')}>The Lab</a> trains any recipe, and <a href=${address('data')}>Your data</a> runs the lessons on images of your own.</p></section>
      </div>`;
  },
};
