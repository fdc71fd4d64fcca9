// An image that can be rubbed out with a pointer.
import { html } from 'lit/html.js';
import { oneTile } from './tiles.js';

const RADIUS = 2.5 / 28;

/** `erased`, with every pixel added whose middle is hit. @param {Uint8Array} erased @param {(x: number, y: number) => boolean} isHit for places from 0 to 1 */
export function withHole(erased, isHit) {
  const side = Math.sqrt(erased.length);
  return erased.map(
    (was, at) => was || Number(isHit(((at % side) + 0.5) / side, (Math.floor(at / side) + 0.5) / side)),
  );
}

/** @param {import('../../js/engine/wasm/simd/sdae.js').Tiles | undefined} tiles @param {Uint8Array} erased @param {(erased: Uint8Array) => void} onChange */
export function eraser(tiles, erased, onChange) {
  /** @param {PointerEvent} event */
  function rub({ buttons, clientX, clientY, currentTarget }) {
    const box = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    const [u, v] = [clientX - box.x, clientY - box.y].map((offset) => offset / box.width);
    if (buttons > 0 && tiles) onChange(withHole(erased, (x, y) => Math.hypot(x - u, y - v) < RADIUS));
  }
  return html`<div class="erasable" data-testid="eraser" @pointerdown=${rub} @pointermove=${rub}>
    ${oneTile('The damaged image', tiles, 0, erased)}
  </div>`;
}
