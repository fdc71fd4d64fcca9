import { styleMap } from 'lit/directives/style-map.js';
import { html, nothing } from 'lit/html.js';
import { percent } from '../widgets/format.js';
import { card, columns, note, table } from '../widgets/layout.js';
import { hasLine, pad } from '../widgets/pad.js';
import { runBar } from '../widgets/run-bar.js';
import { scoreFigures } from '../widgets/scores.js';
import { oneTile } from '../widgets/tiles.js';
import { keepReadersOpen, read, readers, SHIPPED } from './draw/readers.js';
import { teachCard } from './draw/teach-card.js';
import { currentTuning, keepTuned } from './draw/tuning.js';
import { damageCard, insideCard, NOTHING_ERASED } from './draw/why-cards.js';
import { preset } from './presets.js';
import { runButtons } from './run-buttons.js';

/** @import { Lesson, LessonState } from './state.js' */
/** @import { Drawing, Reading } from '../../js/engine/wasm/simd/sdae.js' */

/** @param {LessonState} state */
const chosenReader = ({ settings }) =>
  readers().find(({ key, isReady }) => key === settings.model && isReady) ?? SHIPPED;

/** Who is reading what, and the answer. @param {LessonState} state */
function scene(state) {
  const { strokes, example } = state.display;
  const drawn = hasLine(strokes) ? /** @type {Drawing} */ (strokes) : undefined;
  const specimen = example ? { pixels: example.tiles.pixels } : drawn && { strokes: drawn };
  const [base, tuned] = [chosenReader(state), currentTuning()?.kept?.run];
  const standIn =
    base.key === state.settings.model ? '' : ', until the model that you chose has been trained';
  const name = `${base.name}${tuned ? ', corrected' : ''}${standIn}`;
  return { drawn, specimen, base, tuned, name, reading: read(tuned ?? base.model, specimen) };
}

/** @param {LessonState} state @param {string | undefined} refusal why the reader gives no answer */
function padColumn(state, refusal) {
  const { strokes, example, problem = refusal && `It cannot read this: ${refusal}.` } = state.display;
  const change = (/** @type {Drawing} */ strokes) =>
    state.show({ strokes, example: undefined, erased: NOTHING_ERASED, problem: undefined });
  function pickExample() {
    const show = (/** @type {unknown} */ example) =>
      state.show({ strokes: [], example, erased: NOTHING_ERASED, problem: undefined });
    SHIPPED.model.host
      ?.testExample(Math.floor(Math.random() * 10_000))
      .then(show, (error) => state.show({ problem: error.message }));
  }
  return html`<div class="stack">
    <div class="slate">
      ${example ? oneTile(`A test digit, labelled ${example.label}`, example.tiles) : nothing}
      ${pad({ strokes, hint: example ? '' : 'Draw one digit here', onChange: change })}
    </div>
    <div class="row fill">
      <button data-testid="clear" @click=${() => change([])}>Clear</button>
      <button @click=${() => change(strokes.slice(0, -1))}>Undo</button>
      <button @click=${pickExample}>Pick a test digit</button>
    </div>
    ${problem ? html`<p class="notice" role="alert">${problem}</p>` : nothing}
  </div>`;
}

/** @param {Reading | undefined} reading @param {string} reader @param {number | undefined} label of a test digit */
function answer(reading, reader, label) {
  const bar = (/** @type {number} */ digit) =>
    html`<li class=${digit === reading?.digit ? 'best' : ''}>
      <span class="share-of">${reading ? percent(reading.probabilities[digit], 0) : ''}</span>
      <span class="bar"><span style=${styleMap({ height: `${100 * (reading?.probabilities[digit] ?? 0)}%` })}></span></span>
      <b>${digit}</b>
    </li>`;
  const verdict = reading && (reading.sure ? 'It reads this as' : 'Not sure. Its best guess is');
  return html`<div class="stack">
    <div class="answer ${reading?.sure === false ? 'unsure' : ''}" aria-live="polite">
      <div><h2 data-testid="verdict">${verdict ?? 'Its answer appears as you draw'}</h2>${note(html`${reader}${label === undefined ? '' : `. The label is ${label}.`}`)}</div>
      <strong data-testid="prediction">${reading?.digit}</strong>
    </div>
    <ol class="bars" aria-label="The probability of each digit">${[...Array(10).keys()].map(bar)}</ol>
  </div>`;
}

/** @param {LessonState} state @param {ReturnType<typeof scene>} shown */
function readersCard(state, { specimen, base, tuned, reading: corrected }) {
  /** @param {Reading | undefined} reading */
  const cells = (reading) => [
    html`<b>${reading?.digit}</b>${reading?.sure === false ? '?' : ''}`,
    percent(reading?.probabilities[reading.digit], 0),
  ];
  const rows = readers().flatMap(({ key, name, model, isReady }) => {
    const pick = html`<label class="pick"><input type="radio" name="reader" .checked=${key === base.key} ?disabled=${!isReady} @change=${() => state.set({ model: key })} />${name}</label>`;
    const own = [pick, ...(isReady ? cells(read(model, specimen)) : ['still pre-training', ''])];
    return key === base.key && tuned ? [own, ['↳ with your corrections', ...cells(corrected)]] : [own];
  });
  return card('Readers, side by side', table(['Use', 'Answer', 'Probability'], rows), {
    isPicture: false,
    caption:
      'Any digit classifier that you train in another lesson appears here, even while it trains. A question mark means not sure.',
  });
}

/** @type {Lesson} */
export default {
  question: 'Can it read your handwriting?',
  declines: () => 'The pad reads digits, so this lesson stays on MNIST.',
  text: [
    'A network that is nearly perfect on MNIST still trips over a crossed 7 or a curled 9, because MNIST’s writers rarely made them.',
    'So this one, a stack of denoising autoencoders, also trained on digits drawn by a simulated pen in many styles, and on scribbles, which teach it to say “not sure”.',
  ],
  formula: ['answer = argmax p ( digit ∣ x )'],
  controls: { model: { kind: 'text', initial: SHIPPED.key } },
  runs: () => [{ name: 'Trained here', recipe: preset('quick-pen') }],
  loading: { isLazy: true, needs: [SHIPPED.model] },
  display: { strokes: [], erased: NOTHING_ERASED, noise: 0 },
  isFigureFirst: true,
  placesRunBar: true,
  react(state) {
    keepReadersOpen(state.settings.model, state.display.strokes.length > 0 || Boolean(state.display.example));
    keepTuned(chosenReader(state).model);
  },

  figure(state) {
    const { reading, name, drawn, base, tuned } = scene(state);
    return html`<div class="drawing">${padColumn(state, (tuned ?? base.model).refusal('reading'))}<div class="stack">${answer(reading, name, state.display.example?.label)}${teachCard(drawn, currentTuning())}</div></div>`;
  },

  details(state) {
    const shown = scene(state);
    const { reading, base } = shown;
    const own = [runBar(state, state.experiment.estimate()), scoreFigures(state.runs[0], 'MNIST test error')];
    const caption = 'A smaller network, from 10,000 digits and the simulated pen, in a few seconds.';
    return columns(
      html`<div class="stack">${insideCard(reading, base.model)}${readersCard(state, shown)}</div>`,
      html`<div class="stack">${damageCard(state, reading?.input)}${card('Train your own', own, { isPicture: false, caption, tools: runButtons(state) })}</div>`,
    );
  },
};
