import { styleMap } from 'lit/directives/style-map.js';
import { html } from 'lit/html.js';
import { classesOf } from '../widgets/classes.js';
import { errorCard, lossCard } from '../widgets/curves.js';
import { fixed, scoreText, significant, UNKNOWN } from '../widgets/format.js';
import { card, columns, note, seriesColor, swatch, table } from '../widgets/layout.js';
import { measuredAt, standing } from '../widgets/scores.js';
import { oneTile } from '../widgets/tiles.js';
import design, { TINY } from './experiments/backprop.js';

/** @import { Lesson } from './state.js' */
/** @import { Run } from '../runs/run.js' */
/** @import { Trace } from '../../js/engine/wasm/simd/sdae.js' */

const UNITS = [...Array(TINY.layers?.[0].units).keys()].map((unit) => `h${unit + 1}`);
const [POSITIVE, NEGATIVE] = [seriesColor(0), seriesColor(1)];

/** @param {Run} run */
const outputs = (run) =>
  run.recipe ? classesOf(run) : (TINY.data?.classes ?? []).map((label) => ({ label, name: `${label}` }));

/** A number on a colour that shows its sign and size. @param {number | undefined} value @param {number} largest */
const shaded = (value, largest) =>
  html`<span class="signed" style=${styleMap({ '--color': `var(${(value ?? 0) < 0 ? NEGATIVE : POSITIVE})`, '--heat': Math.abs(value ?? 0) / (largest || 1) })}>${significant(value)}</span>`;

/** @param {Trace | undefined} trace @param {number} layer @param {string[]} names @param {string[]} headings */
function layerTable(trace, layer, names, headings) {
  const largest = Math.max(...(trace?.deltas[layer] ?? []).map(Math.abs));
  return table(
    headings,
    names.map((name, unit) => [
      name,
      shaded(trace?.activations[layer][unit], 1),
      shaded(trace?.deltas[layer][unit], largest),
    ]),
  );
}

/** @param {Trace | undefined} trace @param {number} side */
function oneWeight(trace, side) {
  const { input = 0, unit = 0, x, before, gradient, numerical, after } = trace?.weight ?? {};
  const rows = [
    [
      'Back-propagation: pixel × δ',
      `${fixed(x, 3)} × ${significant(trace?.deltas[0][unit])} = ${significant(gradient)}`,
    ],
    ['Check: nudge w, and see J change', significant(numerical)],
    ['Update: w − rate × gradient', `${fixed(before, 4)} → ${fixed(after, 4)}`],
  ];
  const place = trace ? `Pixel (${Math.floor(input / side)}, ${input % side}) to ${UNITS[unit]}` : UNKNOWN;
  return card('The weight with the largest gradient', table([place, 'Value'], rows), {
    caption: 'The check subtracts two nearly equal losses, so it loses digits when the gradient is tiny.',
  });
}

/** @type {Lesson} */
export default {
  ...design,
  question: 'How does one mistake change every weight?',
  text: ({ item, classes }) => [
    `${item === 'digit' ? 'A digit' : 'An image'} flows forward through five hidden units to ${classes > 2 ? 'three' : 'two'} outputs. Each output’s error δ is its probability minus what it should have been. The errors flow back along the same weights, and each weight moves against its input times the δ it feeds.`,
    `Press Step for one ${item} at a time, or Train for the rest. Then raise the rate until it fails.`,
  ],
  formula: ['δ_l = ( W_l+1^⊤ δ_l+1 ) ⊙ f ′ ( z_l )', '∂·J//∂·w = a δ', 'w ← w − α ∂·J//∂·w'],

  figure({ runs: [run], data }) {
    const trace = run.peek('trace', []);
    const digit = html`<div class="thumb">${oneTile(`The next ${data.item}`, trace?.input)}${note(html`Label <b>${outputs(run).find(({ label }) => label === trace?.label)?.name}</b><br />Loss J = ${significant(trace?.loss)}`)}</div>`;
    const layers = html`<div class="columns tight">
      ${layerTable(trace, 0, UNITS, ['Hidden', 'Activation →', '← δ'])}
      ${layerTable(
        trace,
        1,
        outputs(run).map(({ name }) => `“${name}”`),
        ['Output', 'Probability', '← δ'],
      )}
    </div>`;
    const caption = html`${swatch(POSITIVE)}positive, ${swatch(NEGATIVE)}negative. A unit with a positive δ should have been lower.`;
    return [
      card(`The next ${data.item}, forward and back`, html`<div class="beside">${digit}${layers}</div>`, {
        caption,
      }),
      oneWeight(trace, data.side),
    ];
  },
  details: ({ runs, data }) =>
    columns(
      lossCard(runs),
      errorCard(runs, {
        caption: html`On the test ${data.fingerprint ? 'images of' : 'digits'} ${outputs(runs[0])
          .map(({ name }) => name)
          .join(
            ', ',
          )}. Latest: <span data-testid="test-error">${scoreText(runs[0].score)}</span>${measuredAt(runs[0]) && ` ${measuredAt(runs[0])}`}. ${standing(runs[0])}`,
      }),
    ),
};
