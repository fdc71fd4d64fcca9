// Every chart on the page: two axes and some marks, on a canvas.
import { html, nothing } from 'lit/html.js';
import { layOut } from './axis.js';
import { card, swatch } from './layout.js';
import { MARKS } from './marks.js';
import { saveCsv } from './save.js';

/** @import { Axis } from './axis.js' */
/** @import { Mark } from './marks.js' */
/**
 * @typedef {object} Chart
 * @property {Axis} x
 * @property {Axis} y
 * @property {Mark[]} marks
 * @property {'tall' | 'square'} [shape]
 * @property {boolean} [holdsTouch] a finger draws on it, and does not scroll the page
 * @property {string} [empty] what to say while there are no points
 * @property {(point: [number, number], isPressed: boolean) => void} [onPoint] for a pointer, or the arrow keys and Space
 */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1], ' ': [0, 0] };

class DataPlot extends HTMLElement {
  #canvas = document.createElement('canvas');
  #resizes = new ResizeObserver(() => this.#draw());
  // A chart that is scrolled out of sight is drawn rarely, which leaves the processor to the training.
  #sightings = new IntersectionObserver((entries) => {
    this.#isInSight = entries[entries.length - 1].isIntersecting;
    this.#draw();
  });
  #isInSight = true;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Chart | undefined} */
  #chart;
  /** The plotting area in pixels, and the values at a place in it. */
  #area = { left: 0, top: 0, width: 1, height: 1 };
  /** @type {(place: number[]) => [number, number]} */
  #valuesAt = () => [0, 0];
  /** Where the keyboard points, from 0 to 1 on each axis. */
  #cursor = [0.5, 0.5];
  /** All that the picture on the canvas depends on. */
  #drawn = '';

  constructor() {
    super();
    for (const type of /** @type {const} */ (['pointerdown', 'pointermove'])) {
      this.addEventListener(type, ({ offsetX, offsetY, buttons }) => {
        const { left, top, width, height } = this.#area;
        this.#point([(offsetX - left) / width, 1 - (offsetY - top) / height], buttons > 0);
      });
    }
    this.addEventListener('keydown', (event) => {
      const by = ARROWS[event.key];
      if (!by) return;
      event.preventDefault();
      this.#point(
        this.#cursor.map((at, axis) => at + by[axis] / 25),
        event.key === ' ' || event.shiftKey,
      );
      this.#draw();
    });
  }

  /** @param {number[]} place @param {boolean} isPressed */
  #point(place, isPressed) {
    this.#cursor = place.map((at) => Math.min(1, Math.max(0, at)));
    this.#chart?.onPoint?.(this.#valuesAt(this.#cursor), isPressed);
  }

  connectedCallback() {
    this.append(this.#canvas);
    for (const observer of [this.#resizes, this.#sightings]) observer.observe(this);
  }

  disconnectedCallback() {
    for (const observer of [this.#resizes, this.#sightings]) observer.disconnect();
  }

  /** @param {Chart} chart */
  set chart(chart) {
    this.#chart = chart;
    this.#timer ??= setTimeout(() => this.#draw(), this.#isInSight ? 0 : 1000);
  }

  #draw() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const [chart, pen] = [this.#chart, this.#canvas.getContext('2d')];
    const { clientWidth, clientHeight } = this;
    if (!chart || !pen || clientWidth === 0) return;
    const style = getComputedStyle(this);
    const color = (/** @type {string} */ name) => style.getPropertyValue(name);
    const em = Number.parseFloat(style.fontSize);
    const cursorAt = this.matches(':focus-visible') ? this.#cursor : undefined;
    const wanted = JSON.stringify([
      chart,
      clientWidth,
      clientHeight,
      devicePixelRatio,
      em,
      color('--ink'),
      cursorAt,
    ]);
    if (wanted === this.#drawn) return;
    this.#drawn = wanted;
    this.#canvas.width = Math.round(clientWidth * devicePixelRatio);
    this.#canvas.height = Math.round(clientHeight * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `${style.fontSize} ${style.fontFamily}`;

    const area = {
      left: 4.4 * em,
      top: 0.8 * em,
      width: clientWidth - 6 * em,
      height: clientHeight - 4 * em,
    };
    const points = chart.marks.flatMap((mark) => mark.points);
    const [x, y] = [chart.x, chart.y].map((axis, index) =>
      layOut(
        axis,
        points.map((point) => point[index]),
        index === 0 ? area.width / (5 * em) : area.height / (2.6 * em),
      ),
    );
    this.#area = area;
    this.#valuesAt = ([across, up]) => [x.valueAt(across), y.valueAt(up)];
    const [right, bottom] = [area.left + area.width, area.top + area.height];
    const toX = (/** @type {number} */ value) => area.left + area.width * x.place(value);
    const toY = (/** @type {number} */ value) => bottom - area.height * y.place(value);

    Object.assign(pen, { fillStyle: color('--rule'), textAlign: 'right', textBaseline: 'middle' });
    for (const [value] of points.length > 0 ? y.ticks : [])
      pen.fillRect(area.left, Math.round(toY(value)), area.width, 1);
    pen.fillStyle = color('--muted');
    pen.fillRect(area.left, Math.round(bottom), area.width, 1);
    for (const [value, text] of y.ticks) pen.fillText(text, area.left - 0.4 * em, toY(value));
    pen.textAlign = 'center';
    for (const [value, text] of x.ticks) {
      pen.fillRect(Math.round(toX(value)), bottom, 1, 4);
      pen.fillText(text, toX(value), bottom + 1.1 * em);
    }
    pen.fillText(chart.x.label, area.left + area.width / 2, bottom + 2.5 * em);
    if (points.length === 0)
      pen.fillText(
        chart.empty ?? 'Nothing to draw yet',
        (area.left + right) / 2,
        area.top + 0.42 * area.height,
      );
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(chart.y.label, -(area.top + area.height / 2), 0.6 * em);
    pen.restore();

    pen.beginPath();
    pen.rect(area.left - 6, area.top - 6, area.width + 12, area.height + 12);
    pen.clip();
    /** @type {Mark[]} */
    const cursor = cursorAt
      ? [{ kind: 'rings', color: '--ink', points: [this.#valuesAt(this.#cursor)] }]
      : [];
    for (const mark of [...chart.marks, ...cursor]) {
      pen.save();
      Object.assign(pen, {
        fillStyle: color(mark.color),
        strokeStyle: color(mark.color),
        lineWidth: 2,
        lineJoin: 'round',
      });
      MARKS[mark.kind](pen, mark, toX, toY);
      pen.restore();
    }
  }
}
customElements.define('data-plot', DataPlot);

/** A key to the marks that have names. @param {Mark[]} marks */
export function legend(marks) {
  const named = new Map(marks.filter((mark) => mark.name).map((mark) => [mark.name, mark]));
  return html`<div class="legend">
    ${[...named.values()].map((mark) => html`<span>${swatch(mark.color, mark.isDashed)}${mark.name}</span>`)}
  </div>`;
}

/** @param {Chart} chart */
export function plot(chart) {
  const keys = chart.onPoint ? '. Arrow keys move a cursor, and Space presses.' : '';
  return html`<data-plot class="${chart.shape ?? ''} ${chart.holdsTouch ? 'holds-touch' : ''}" role=${chart.onPoint ? 'application' : 'img'}
    tabindex=${chart.onPoint ? 0 : nothing} aria-label="${chart.y.label} against ${chart.x.label}${keys}" .chart=${chart}></data-plot>`;
}

/** A chart with its legend, which can be saved as a picture or a table. @param {string} title @param {Chart} chart @param {unknown} [caption] */
export function chartCard(title, chart, caption) {
  function save() {
    const more = chart.marks.some(({ kind }) => kind === 'arrows')
      ? [`Change in ${chart.x.label}`, `Change in ${chart.y.label}`]
      : [];
    const headings = ['Series', chart.x.label, chart.y.label, ...more].map((label) =>
      label.replace(/,? ?log\)/, ')').replace(' ()', ''),
    );
    const rows = chart.marks.flatMap(({ name = '', points }) =>
      points.map((point) => headings.map((_, column) => [name, ...point][column] ?? '')),
    );
    saveCsv(title, [headings, ...rows]);
  }
  const tools = html`<button class="quiet" aria-label="CSV of ${title}" @click=${save}>CSV</button>`;
  return card(title, html`${plot(chart)}${legend(chart.marks)}`, { caption, tools });
}
