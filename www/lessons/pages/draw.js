import { styleMap } from 'lit/directives/style-map.js';
import { html, nothing } from 'lit/html.js';
import { Run } from '../../runs/run.js';
import { errorCard } from '../../widgets/curves.js';
import { percent } from '../../widgets/format.js';
import { hourglass } from '../../widgets/hourglass.js';
import { card, columns, fitted, mainFigure, note, pane, table } from '../../widgets/layout.js';
import { hasLine, pad } from '../../widgets/pad.js';
import { scoreFigures } from '../../widgets/scores.js';
import { oneTile } from '../../widgets/tiles.js';
import { keepReadersOpen, read, readers, SHIPPED } from '../draw/readers.js';
import { teachCard } from '../draw/teach-card.js';
import { currentTuning, keepTuned } from '../draw/tuning.js';
import { damageCard, insideCard, NOTHING_ERASED } from '../draw/why-cards.js';
import design from '../experiments/draw.js';

/** @import { Lesson, LessonState } from '../state.js' */
/** @import { Drawing, Reading } from '../../../js/engine/wasm/simd/sdae.js' */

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
function padPane(state, refusal) {
  const {
    strokes,
    cleared,
    example,
    problem = refusal && `It cannot read this: ${refusal}.`,
  } = state.display;
  const fresh = { example: undefined, erased: NOTHING_ERASED, problem: undefined, cleared: undefined };
  const change = (/** @type {Drawing} */ strokes) => state.show({ ...fresh, strokes });
  function pickExample() {
    const show = (/** @type {unknown} */ example) =>
      state.show({ ...fresh, strokes: [], cleared: strokes, example });
    SHIPPED.model.host
      ?.testExample(Math.floor(Math.random() * 10_000))
      .then(show, (error) => state.show({ problem: error.message }));
  }
  return pane(
    1,
    '',
    fitted(
      1,
      html`<div class="slate">
      ${example ? oneTile(`A test digit, labelled ${example.label}`, example.tiles) : nothing}
      ${pad({ strokes, hint: example ? '' : 'Draw one digit here', onChange: change })}
    </div>`,
    ),
    html`<div class="row even">
      <button data-testid="clear" @click=${() => state.show({ ...fresh, strokes: [], cleared: strokes.length > 0 ? strokes : cleared })}>Clear</button>
      <button @click=${() => change(cleared ?? strokes.slice(0, -1))}>Undo</button>
      <button @click=${pickExample}>Pick a test digit</button>
    </div>`,
    problem ? html`<p class="notice" role="alert">${problem}</p>` : nothing,
  );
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
  return html`<div class="answer ${reading?.sure === false ? 'unsure' : ''}" aria-live="polite">
      <div><h2 data-testid="verdict">${verdict ?? 'Its answer appears as you draw'}</h2>${note(html`${reader}${label === undefined ? '' : `. The label is ${label}.`}`)}</div>
      <strong data-testid="prediction">${reading?.digit}</strong>
    </div>
    <ol class="bars" aria-label="The probability of each digit">${[...Array(10).keys()].map(bar)}</ol>`;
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
      'The best digit classifier of each lesson that you have trained appears here, even while it trains. A question mark means not sure.',
  });
}

/** @type {Lesson} */
export default {
  ...design,
  text: [
    'A network that is nearly perfect on the test digits still trips over a crossed 7 or a curled 9, because the people who wrote its training digits rarely made them.',
    'So this stack of denoising autoencoders also trained on digits from a simulated pen, in many styles, and on scribbles, which teach it to say “not sure”. Train makes a smaller one of your own.',
  ],
  guess: 'Can you draw a digit that you can read and it cannot?',
  machine(state) {
    const { base, reading } = scene(state);
    return hourglass(base.model instanceof Run ? base.model : state.runs[0], {
      model: base.model,
      specimen: reading ? { tiles: reading.input } : state.runs[0].peek('example', [0]),
      focus: 'head',
      hasLostDecoder: true,
      remark: 'The decoder has given way to a head.',
    });
  },
  formula: ['answer = argmax p ( digit ∣ x )'],
  symbols: {
    x: ['input', 'your strokes, as 28 × 28 pixels'],
    p: ['output', 'the probability of each digit'],
    argmax: ['input', 'the digit for which it is largest'],
  },
  why: 'A test score speaks only for writing like the test set’s. Yours is another distribution, so try it.',
  today:
    'Doing worse on data unlike the training set is called distribution shift, and it is a common way for a deployed model to fail. Simulated data, as here, is one standard remedy.',
  sources: [
    'LeCun, Bottou, Bengio and Haffner, Gradient-Based Learning Applied to Document Recognition (1998).',
  ],
  loading: { isLazy: true, needs: [SHIPPED.model] },
  display: { strokes: [], erased: NOTHING_ERASED, noise: 0 },
  isFigureFirst: true,
  react(state) {
    keepReadersOpen(state.settings.model, state.display.strokes.length > 0 || Boolean(state.display.example));
    keepTuned(chosenReader(state).model);
    // Whoever trains a reader wants to try it.
    const [own] = state.experiment.runs;
    if (own.isBusy && state.marks.followed !== own) {
      state.mark({ followed: own });
      state.set({ model: state.id });
    }
  },

  figure(state) {
    const { reading, name, drawn, base, tuned } = scene(state);
    return mainFigure('Draw a digit', [
      padPane(state, (tuned ?? base.model).refusal('reading')),
      pane(1.35, '', answer(reading, name, state.display.example?.label), teachCard(drawn, currentTuning())),
    ]);
  },

  details(state) {
    const shown = scene(state);
    return columns(
      html`<div class="stack">${insideCard(shown.reading, shown.base.model)}${readersCard(state, shown)}</div>`,
      html`<div class="stack">${damageCard(state, shown.reading?.input)}${errorCard(state.runs, { title: 'Your own reader', caption: scoreFigures(state.runs[0], 'MNIST test error') })}</div>`,
    );
  },
};
