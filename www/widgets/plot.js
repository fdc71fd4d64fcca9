// Every chart on the page: two axes and some marks, on a canvas.
import { html, nothing } from 'lit/html.js';
import { layOut } from './axis.js';
import { card, swatch } from './layout.js';
import { MARKS } from './marks.js';
import { PaintedElement } from './painted.js';

/** @import { Axis } from './axis.js' */
/** @import { Mark } from './marks.js' */
/**
 * @typedef {object} Chart
 * @property {Axis} x
 * @property {Axis} y
 * @property {Mark[]} marks
 * @property {'tall' | 'square' | 'fill'} [shape]
 * @property {string} [alt] what it shows, in words. With this it has no axes
 * @property {boolean} [hasNumbers] to export, although it has no axes
 * @property {boolean} [isOnSlate]
 * @property {boolean} [holdsTouch] a finger draws on it, and does not scroll the page
 * @property {string} [empty] what to say while there are no points
 * @property {(point: [number, number], isPressed: boolean, isStart: boolean) => void} [onPoint] for a pointer, or the arrow keys and Space
 */

/** What a point of these marks holds after its x and y. @param {Chart} chart @returns {Record<string, string[] | undefined>} */
const extras = ({ x, y }) => ({
  arrows: [`Change in ${x.label}`, `Change in ${y.label}`],
  spreads: ['Lowest', 'Highest'],
});

/** Whether it is a picture with no numbers to export. @param {Chart} chart */
const isBare = ({ alt, hasNumbers, marks }) =>
  alt && !hasNumbers && !marks.some(({ kind }) => kind === 'arrows');

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1], ' ': [0, 0] };

/**
 * @param {import('./painted.js').Easel} easel @param {Chart} chart
 * @param {{ area: Record<'left' | 'top' | 'width' | 'height', number>, x: Scale, y: Scale, toX: (x: number) => number, toY: (y: number) => number }} layout
 */
function drawAxes({ pen, em, color }, chart, { area, x, y, toX, toY }) {
  const [right, bottom] = [area.left + area.width, area.top + area.height];
  const points = chart.marks.flatMap((mark) => mark.points);
  Object.assign(pen, { fillStyle: color('--rule'), textAlign: 'right', textBaseline: 'middle' });
  for (const [value] of points.length > 0 ? y.ticks : [])
    pen.fillRect(area.left, Math.round(toY(value)), area.width, 1);
  pen.fillStyle = color('--muted');
  pen.fillRect(area.left, Math.round(bottom), area.width, 1);
  for (const [value, text] of y.ticks) pen.fillText(text, area.left - 0.4 * em, toY(value));
  pen.textAlign = 'center';
  let free = -Infinity;
  for (const [value, text] of x.ticks.toSorted(([a], [b]) => a - b)) {
    pen.fillRect(Math.round(toX(value)), bottom, 1, 4);
    const half = pen.measureText(text).width / 2;
    if (toX(value) - half < free) continue;
    pen.fillText(text, toX(value), bottom + 1.1 * em);
    free = toX(value) + half + 2;
  }
  /** @param {Axis} axis */
  const title = ({ label, isLog }) => (isLog ? `${label}, log scale` : label);
  pen.fillText(title(chart.x), area.left + area.width / 2, bottom + 2.5 * em);
  if (points.length === 0)
    pen.fillText(
      chart.empty ?? 'Train to fill this in',
      (area.left + right) / 2,
      area.top + 0.42 * area.height,
    );
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(title(chart.y), -(area.top + area.height / 2), 0.6 * em);
  pen.restore();
}

/** @typedef {ReturnType<typeof layOut>} Scale */

/** @extends {PaintedElement<Chart>} */
class DataPlot extends PaintedElement {
  /** The plotting area in pixels, and the values at a place in it. */
  #area = { left: 0, top: 0, width: 1, height: 1 };
  /** @type {(place: number[]) => [number, number]} */
  #valuesAt = () => [0, 0];
  /** Where the keyboard points, from 0 to 1 on each axis. */
  #cursor = [0.5, 0.5];

  constructor() {
    super();
    for (const type of /** @type {const} */ (['pointerdown', 'pointermove'])) {
      this.addEventListener(type, ({ offsetX, offsetY, buttons }) => {
        const { left, top, width, height } = this.#area;
        this.#point(
          [(offsetX - left) / width, 1 - (offsetY - top) / height],
          buttons > 0,
          type === 'pointerdown',
        );
      });
    }
    this.addEventListener('keydown', (event) => {
      const by = ARROWS[event.key];
      if (!by) return;
      event.preventDefault();
      this.#point(
        this.#cursor.map((at, axis) => at + by[axis] / 25),
        event.key === ' ' || event.shiftKey,
        event.key === ' ',
      );
      this.draw();
    });
  }

  /** @param {number[]} place @param {boolean} isPressed @param {boolean} isStart */
  #point(place, isPressed, isStart) {
    this.#cursor = place.map((at) => Math.min(1, Math.max(0, at)));
    this.picture?.onPoint?.(this.#valuesAt(this.#cursor), isPressed, isStart);
  }

  get mood() {
    return this.matches(':focus-visible') ? this.#cursor : undefined;
  }

  /** The numbers that it draws, for export. */
  get rows() {
    const chart = this.picture;
    if (!chart || isBare(chart)) return [];
    const { x, y, marks } = chart;
    const headings = [
      'Series',
      x.label,
      y.label,
      ...new Set(marks.flatMap(({ kind }) => extras(chart)[kind] ?? [])),
    ];
    /** @param {number} value */
    const named = (value) => x.ticks?.find(([at, text]) => at === value && text !== `${value}`)?.[1] ?? value;
    const rows = marks.flatMap(({ name, points }) =>
      name
        ? points.map(([first, ...rest]) =>
            headings.map((_, column) => [name, named(first), ...rest][column] ?? ''),
          )
        : [],
    );
    return [headings, ...rows];
  }

  /** @param {import('./painted.js').Easel} easel @param {Chart} chart */
  paint(easel, chart) {
    const { pen, width, height, em, color } = easel;
    const area = chart.alt
      ? { left: 0, top: 0, width, height }
      : { left: 4.6 * em, top: 0.8 * em, width: width - 6.3 * em, height: height - 4 * em };
    pen.fillStyle = chart.isOnSlate ? color('--slate') : 'transparent';
    pen.fillRect(0, 0, width, height);
    const points = chart.marks.flatMap(({ kind, points }) =>
      kind === 'spreads' ? points.flatMap(([x, ...ys]) => ys.map((y) => [x, y])) : points,
    );
    const [x, y] = [chart.x, chart.y].map((axis, index) =>
      layOut(
        axis,
        points.map((point) => point[index]),
        index === 0 ? area.width / (5 * em) : area.height / (2.6 * em),
      ),
    );
    this.#area = area;
    this.#valuesAt = ([across, up]) => [x.valueAt(across), y.valueAt(up)];
    const bottom = area.top + area.height;
    const toX = (/** @type {number} */ value) => area.left + area.width * x.place(value);
    const toY = (/** @type {number} */ value) => bottom - area.height * y.place(value);

    if (!chart.alt) drawAxes(easel, chart, { area, x, y, toX, toY });
    Object.assign(pen, { textAlign: 'center', textBaseline: 'middle' });
    pen.save();
    pen.beginPath();
    pen.rect(area.left - 6, area.top - 6, area.width + 12, area.height + 12);
    pen.clip();
    /** @type {Mark[]} */
    const cursor = this.mood
      ? [
          {
            kind: 'rings',
            color: chart.isOnSlate ? '--chalk' : '--ink',
            points: [this.#valuesAt(this.#cursor)],
          },
        ]
      : [];
    for (const mark of [...chart.marks, ...cursor]) {
      pen.save();
      Object.assign(pen, {
        fillStyle: color(mark.color),
        strokeStyle: color(mark.color),
        globalAlpha: mark.opacity ?? 1,
        lineWidth: 2,
        lineJoin: 'round',
      });
      MARKS[mark.kind](pen, mark, toX, toY);
      pen.restore();
    }
    pen.restore();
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
  return html`<data-plot class="${chart.shape ?? ''} ${isBare(chart) ? 'bare' : ''} ${chart.holdsTouch ? 'holds-touch' : ''}" role=${chart.onPoint ? 'application' : 'img'}
    tabindex=${chart.onPoint ? 0 : nothing} aria-label="${chart.alt ?? `${chart.y.label} against ${chart.x.label}`}${keys}" .picture=${chart}></data-plot>`;
}

/** A chart with its legend. @param {string} title @param {Chart} chart @param {unknown} [caption] */
export const chartCard = (title, chart, caption) =>
  card(title, [plot(chart), legend(chart.marks)], { caption });
