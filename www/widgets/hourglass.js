// The one picture of the machine: input, noise, encoder, code, decoder, output and loss, fed by a run.
import { html, nothing } from 'lit/html.js';
import { taskOf } from '../runs/run.js';
import { classesOf } from './classes.js';
import { fixed, percent } from './format.js';
import './hourglass-body.js';
import { oneTile } from './tiles.js';

/** @import { Corruption, Tiles } from '../../js/engine/wasm/simd/sdae.js' */
/** @import { Run } from '../runs/run.js' */
/** @import { Band, Column } from './hourglass-body.js' */
/**
 * @typedef {object} View
 * @property {{ tiles: Tiles, label?: number }} [specimen] by default the first test image
 * @property {{ erased?: Uint8Array, corruption?: Corruption, depth?: number, label?: number }} [feed] how it is fed
 * @property {'noise' | 'encoder' | 'code' | 'decoder' | 'head' | 'loss'} [focus] the part that is picked out
 * @property {string} [remark] on that part
 * @property {(band: number) => string | undefined} [roleOf] of each set of weights, counted from the input
 * @property {boolean} [isCloud]
 * @property {boolean} [hasLostDecoder]
 * @property {import('../runs/remote.js').Remote} [model] that the image goes through, if not the run's own
 * @property {unknown} [intake] drawn in place of the input
 */

/** One image's way through a run's model. @param {Run} run @param {Pick<View, 'specimen' | 'feed' | 'model'>} view */
export function flowOf(
  run,
  { specimen = run.outline?.images ? run.peek('example', [0]) : undefined, feed = {}, model = run },
) {
  return specimen && model.peek('flow', [specimen.tiles.pixels, feed], 'flow');
}

/** The layers as the recipe gives them, for when no image is flowing. @param {Run} run @param {boolean} rebuilds @param {number} [depth] */
function plannedLayers({ recipe }, rebuilds, depth) {
  const encoder = (recipe?.layers ?? []).slice(0, depth).map(({ units }) => ({ units }));
  return {
    layers: rebuilds ? [...encoder, ...encoder.slice(0, -1).reverse()] : encoder,
    code: encoder.length - 1,
  };
}

/** @param {Run} run @param {number[] | undefined} probabilities */
function answer(run, probabilities = []) {
  const best = probabilities.indexOf(Math.max(...probabilities));
  return html`<div class="verdict"><b>${classesOf(run)[best]?.mark ?? '?'}</b>${best < 0 ? '' : percent(probabilities[best], 0)}</div>`;
}

/** @param {Run} run @param {View} [view] */
export function hourglass(run, view = {}) {
  const { feed = {}, focus, remark, roleOf, isCloud, hasLostDecoder, intake } = view;
  const flow = flowOf(run, view);
  const rebuilds = taskOf(run) !== 'classify' || Boolean(feed.depth);
  const { layers, code } = flow ?? plannedLayers(run, rebuilds, feed.depth);
  /** @type {Column[]} */
  const columns = layers.map((layer, l) => ({
    ...layer,
    part: l < code ? 'encoder' : l === code ? 'code' : 'decoder',
  }));
  const last = rebuilds ? 'decoder' : 'head';
  /** @type {Band[]} */
  const bands = [...columns, undefined].map((_, l) => ({
    part: l <= code && l < columns.length ? 'encoder' : last,
    role: roleOf?.(l),
  }));
  const { width: inputs = 784, classes = 10, images = 1 } = run.outline ?? {};
  const body = { inputs, outputs: rebuilds ? inputs : classes, columns, bands, isCloud, hasLostDecoder };

  /** @param {string} part @param {string} name */
  const label = (part, name) =>
    html`<span class="part ${part} ${part === focus ? 'picked' : ''}">${name}</span>`;
  /** @param {string} part @param {string} name @param {Tiles | undefined} tiles @param {string} symbol shown for a point, which has no picture */
  const end = (part, name, tiles, symbol) =>
    html`<div class="end ${part}"><div>${images ? oneTile(name, tiles) : html`<div class="verdict"><b>${symbol}</b></div>`}</div>${label(part, name)}</div>`;
  const sizes = [inputs, ...columns.map(({ units }) => units), body.outputs].join(', ');
  const error = flow?.error === undefined ? '' : `; squared error ${fixed(flow.error, 1)}`;
  const loss = rebuilds ? `output against input${error}` : 'loss: answer against label';
  return html`<div class="hourglass ${feed.corruption || feed.erased ? 'noisy' : ''}" data-testid="hourglass">
    <div class="flow">
      ${intake ?? [end('input', 'input', flow?.clean, 'x'), feed.corruption || feed.erased ? end('noise', feed.erased ? 'masked' : 'noisy', flow?.corrupted, 'x̃') : nothing]}
      <div class="body">
        <div class="names">${columns.length > 0 ? [label('encoder', 'encoder'), label('code', 'code')] : nothing}${label(last, columns.length > 0 ? last : 'weights')}</div>
        <hourglass-body role="img" aria-label="A network of ${sizes} units" .picture=${body}></hourglass-body>
      </div>
      ${rebuilds ? end('output', 'output', flow?.restored, 'r') : html`<div class="end output"><div>${answer(run, flow?.probabilities)}</div>${label('output', 'answer')}</div>`}
    </div>
    ${intake ? nothing : html`<p class="bracket">${label('loss', loss)}</p>`}
    ${remark ? html`<p class="remark part ${focus ?? ''}">${remark}</p>` : nothing}
  </div>`;
}
