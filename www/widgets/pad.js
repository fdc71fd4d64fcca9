// A square to draw on. It reports strokes as coordinates, and its pixels are never read back.
import { html } from 'lit/html.js';

/** @import { Drawing } from '../../js/engine/wasm/simd/sdae.js' */
/** @typedef {{ strokes: Drawing, hint: string, onChange: (strokes: Drawing) => void }} PadProperties */

/** As a share of the side. Coordinates are shares of the side too, so a drawing outlives a resize. */
const INK_WIDTH = 0.04;

class DrawingPad extends HTMLElement {
  #canvas = document.createElement('canvas');
  #resizes = new ResizeObserver(() => this.#draw());
  /** @type {PadProperties} */
  #properties = { strokes: [], hint: '', onChange() {} };
  /** The one pointer that is drawing. A second finger is ignored. @type {number | undefined} */
  #pointer;

  constructor() {
    super();
    this.addEventListener('pointerdown', (event) => {
      if (this.#pointer !== undefined || event.button !== 0) return;
      event.preventDefault();
      this.#pointer = event.pointerId;
      this.#change([...this.#properties.strokes, [this.#place(event)]]);
      this.setPointerCapture(event.pointerId);
    });
    this.addEventListener('pointermove', (event) => {
      if (event.pointerId !== this.#pointer) return;
      const { strokes } = this.#properties;
      // A fast stroke has more points than frames. Plain http:// pages are not given them.
      const earlier = event.getCoalescedEvents?.().slice(0, -1) ?? [];
      const points = [...earlier, event].map((one) => this.#place(one));
      this.#change([...strokes.slice(0, -1), [...(strokes.at(-1) ?? []), ...points]]);
    });
    for (const type of /** @type {const} */ (['pointerup', 'pointercancel'])) {
      this.addEventListener(type, ({ pointerId }) => {
        if (pointerId === this.#pointer) this.#pointer = undefined;
      });
    }
  }

  connectedCallback() {
    this.append(this.#canvas);
    this.#resizes.observe(this);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
  }

  /** @param {PadProperties} properties */
  set properties(properties) {
    const isSame =
      properties.strokes === this.#properties.strokes && properties.hint === this.#properties.hint;
    this.#properties = properties;
    if (!isSame) this.#draw();
  }

  /** @param {PointerEvent} event @returns {[number, number]} */
  #place({ clientX, clientY }) {
    const { x, y, width } = this.getBoundingClientRect();
    // What is read is what is shown, so a stroke that leaves the pad runs along its edge.
    const inside = (/** @type {number} */ offset) => Math.min(1, Math.max(0, offset / width));
    return [inside(clientX - x), inside(clientY - y)];
  }

  /** @param {Drawing} strokes */
  #change(strokes) {
    this.properties = { ...this.#properties, strokes };
    this.#properties.onChange(strokes);
  }

  #draw() {
    const side = Math.round(this.clientWidth * devicePixelRatio);
    const pen = this.#canvas.getContext('2d');
    if (!pen || side === 0) return;
    if (this.#canvas.width !== side || this.#canvas.height !== side)
      Object.assign(this.#canvas, { width: side, height: side });
    const { strokes, hint } = this.#properties;
    const { color, fontFamily } = getComputedStyle(this);
    pen.clearRect(0, 0, side, side);
    Object.assign(pen, {
      strokeStyle: color,
      fillStyle: color,
      lineWidth: INK_WIDTH * side,
      lineCap: 'round',
      lineJoin: 'round',
    });
    pen.beginPath();
    for (const stroke of strokes.filter((points) => points.length > 0)) {
      // Starting a hair away makes a lone point a dot.
      pen.moveTo(stroke[0][0] * side + 0.01, stroke[0][1] * side);
      for (const [x, y] of stroke) pen.lineTo(x * side, y * side);
    }
    pen.stroke();
    Object.assign(pen, {
      font: `${Math.max(side / 20, 13 * devicePixelRatio)}px ${fontFamily}`,
      textAlign: 'center',
      globalAlpha: 0.7,
    });
    if (strokes.length === 0) pen.fillText(hint, side / 2, side / 2);
    pen.globalAlpha = 1;
  }
}
customElements.define('drawing-pad', DrawingPad);

/** @param {PadProperties} properties */
export const pad = (properties) =>
  html`<drawing-pad data-testid="pad" role="img" aria-label="A pad to draw a digit on" .properties=${properties}></drawing-pad>`;

/** Whether there is more than a tap, allowing for a finger's slip. @param {Drawing} strokes */
export const hasLine = (strokes) =>
  strokes.flat().some(([x, y], _, [first]) => Math.hypot(x - first[0], y - first[1]) > 0.06);
