// An element that paints a picture on its canvas, again whenever the picture, its size or the colours change.

/** @typedef {{ pen: CanvasRenderingContext2D, width: number, height: number, em: number, color: (name: string) => string }} Easel */

/** Large arrays are told apart by who they are, not by what they hold. @type {WeakMap<object, number>} */
const identities = new WeakMap();
let lastIdentity = 0;

/** @param {string} _ @param {any} value */
function brief(_, value) {
  if (!ArrayBuffer.isView(value)) return value;
  if (!identities.has(value)) identities.set(value, ++lastIdentity);
  return identities.get(value);
}

/** @template Picture */
export class PaintedElement extends HTMLElement {
  #canvas = document.createElement('canvas');
  #resizes = new ResizeObserver(() => this.draw());
  // One that is scrolled out of sight is drawn rarely, which leaves the processor to the training.
  #sightings = new IntersectionObserver((entries) => {
    this.#isInSight = entries[entries.length - 1].isIntersecting;
    this.draw();
  });
  #isInSight = true;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Picture | undefined} */
  #picture;
  /** All that the canvas depends on. */
  #drawn = '';

  connectedCallback() {
    this.append(this.#canvas);
    for (const observer of [this.#resizes, this.#sightings]) observer.observe(this);
  }

  disconnectedCallback() {
    for (const observer of [this.#resizes, this.#sightings]) observer.disconnect();
  }

  get picture() {
    return this.#picture;
  }

  set picture(picture) {
    this.#picture = picture;
    this.#timer ??= setTimeout(() => this.draw(), this.#isInSight ? 0 : 1000);
  }

  /** Whatever else the painting depends on. @returns {unknown} */
  get mood() {
    return undefined;
  }

  /** @param {Easel} _easel @param {Picture} _picture */
  paint(_easel, _picture) {}

  draw() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const [picture, pen] = [this.#picture, this.#canvas.getContext('2d')];
    const { clientWidth: width, clientHeight: height } = this;
    if (!picture || !pen || width === 0) return;
    const { em, color } = this.#look;
    const wanted = JSON.stringify(
      [picture, width, height, devicePixelRatio, em, color('--ink'), this.mood],
      brief,
    );
    if (wanted === this.#drawn) return;
    this.#drawn = wanted;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    // Setting the size again would leave the old pixels to the collector.
    if (across !== this.#canvas.width || down !== this.#canvas.height)
      Object.assign(this.#canvas, { width: across, height: down });
    pen.resetTransform();
    pen.clearRect(0, 0, across, down);
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.paintWith(pen);
  }

  get #look() {
    const style = getComputedStyle(this);
    const color = (/** @type {string} */ name) => style.getPropertyValue(name);
    return { color, em: Number.parseFloat(style.fontSize), font: `${style.fontSize} ${style.fontFamily}` };
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintWith(pen) {
    const { clientWidth: width, clientHeight: height } = this;
    const { font, em, color } = this.#look;
    pen.save();
    pen.font = font;
    if (this.#picture) this.paint({ pen, width, height, em, color }, this.#picture);
    pen.restore();
  }
}
