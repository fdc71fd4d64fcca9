// What happens inside the reader, and what denoising can repair.
import { html, nothing } from 'lit/html.js';
import { shippedModel } from '../../runs/stored-model.js';
import { eraser, withHole } from '../../widgets/eraser.js';
import { fixed, numbers } from '../../widgets/format.js';
import { quietButton, slider } from '../../widgets/inputs.js';
import { card, panels } from '../../widgets/layout.js';
import { oneTile } from '../../widgets/tiles.js';
import { SHIPPED } from './readers.js';

/** @import { LessonState } from '../state.js' */
/** @import { Remote } from '../../runs/remote.js' */
/** @import { Run } from '../../runs/run.js' */
/** @import { Reading, Tiles } from '../../../js/engine/wasm/simd/sdae.js' */

const SIDE = 28;
export const NOTHING_ERASED = new Uint8Array(SIDE * SIDE);

const [shippedStack, plain, denoiser] = ['reader-stack', 'plain', 'denoiser'].map(shippedModel);

/** Opens `model` when it is first needed. @param {Remote} model @param {Tiles | undefined} input @param {Uint8Array} erased @param {number} level */
function restore(model, input, erased, level) {
  if (!input) return undefined;
  model.open();
  return model.peek('restore', [input.pixels, erased, level], 'restored');
}

/** @param {Remote} model */
const problem = (model) =>
  model.error ? html`${model.error.message} ${quietButton('Retry', () => model.retry())}` : undefined;

/** A layer's units, wrapped into a square. @param {ArrayLike<number>} activity @returns {Tiles} */
function asSquare(activity) {
  const side = Math.ceil(Math.sqrt(activity.length));
  const pixels = new Uint8Array(side * side);
  pixels.set(activity);
  return { count: 1, side, pixels };
}

/** @param {Reading | undefined} reading @param {Remote} base the reader, before any corrections */
export function insideCard(reading, base) {
  const { recipe } = /** @type {Partial<Run>} */ (base);
  const stack = base === SHIPPED.model ? shippedStack : recipe?.pretrain && base;
  const rebuilt = stack && restore(stack, reading?.input, NOTHING_ERASED, 0);
  const depth = reading?.layers.length ?? recipe?.layers?.length ?? 2;
  const layers = Array.from({ length: depth }, (_, l) => {
    const activity = reading?.layers[l];
    return {
      title: `Layer ${l + 1}`,
      content: oneTile(`The activity of layer ${l + 1}`, activity && asSquare(activity)),
      caption: activity ? `${activity.length} units` : '\u00a0',
    };
  });
  const items = [
    { title: 'Input', content: oneTile('The input', reading?.input), caption: '28 × 28' },
    ...layers,
    {
      title: 'Rebuilt',
      content: oneTile('The reconstruction', rebuilt?.restored),
      caption: stack
        ? (problem(stack) ?? (stack.refusal('restored') ? 'no stack was saved' : 'by the stack'))
        : 'not pre-trained',
    },
  ];
  return card('What the network sees', panels(items, { across: Math.min(items.length, 5) }), {
    caption:
      'Your strokes are fitted to 20 × 20 pixels and centred by mass, as MNIST was. In a layer, each square is a unit, and brighter is more active.',
  });
}

/** @param {LessonState} state @param {Tiles | undefined} input */
export function damageCard(state, input) {
  const { noise, erased } = state.display;
  const isDamaged = noise > 0 || erased !== NOTHING_ERASED;
  const results = [plain, denoiser].map((model) =>
    restore(model, isDamaged || model.host ? input : undefined, erased, noise / 100),
  );

  const damaged = eraser(results[0]?.corrupted ?? input, erased, (erased) => state.show({ erased }));
  const restored = [plain, denoiser].map((model, index) => ({
    title: `${index * 20}% model`,
    content: oneTile('The restored digit', results[index]?.restored),
    caption:
      problem(model) ??
      html`Error <span data-testid="restoring-error">${fixed(results[index]?.error, 1)}</span>`,
  }));
  return card(
    'Damage it, and watch it restored',
    [
      html`<div class="always-across">${panels([{ title: 'Damaged', content: damaged, caption: 'Rub to erase' }, ...restored])}</div>`,
      slider(
        'Noise',
        numbers([0, 10, 20, 30, 40, 50, 60, 70], (level) => `${level}%`),
        noise,
        (level) => state.show({ noise: level }),
      ),
      html`<div class="row share">
        ${quietButton('Erase a band', () => state.show({ erased: withHole(erased, (_, y) => y > 12 / SIDE && y < 15 / SIDE) }))}
        ${isDamaged ? quietButton('Undo the damage', () => state.show({ noise: 0, erased: NOTHING_ERASED })) : nothing}
      </div>`,
    ],
    {
      caption:
        'Draw a digit, then add noise or rub it. The two autoencoders of the denoising lesson (precomputed) try to repair it. The 20% one has only met scattered noise, so a hole is hard for both: see Filling gaps.',
    },
  );
}
