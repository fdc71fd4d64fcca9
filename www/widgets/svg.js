// A figure's charts as one SVG. They paint themselves again, with a pen that writes SVG.
import { Context } from 'svgcanvas';

/** @import { PaintedElement } from './painted.js' */

const MARGIN = 12;

/** Everything stands where it does on the page. @param {string} title @param {Element} figure */
export function svgOf(title, figure) {
  const charts = /** @type {(PaintedElement<unknown>)[]} */ ([
    ...figure.querySelectorAll('data-plot:not(.bare)'),
  ]);
  const keys = [...figure.querySelectorAll('.legend > span')];
  const boxes = [...charts, ...keys].map((part) => part.getBoundingClientRect());
  const [left, top] = /** @type {const} */ (['left', 'top']).map(
    (edge) => Math.min(...boxes.map((box) => box[edge])) - MARGIN,
  );
  const [right, bottom] = /** @type {const} */ (['right', 'bottom']).map(
    (edge) => Math.max(...boxes.map((box) => box[edge])) + MARGIN,
  );
  const [width, height] = [Math.ceil(right - left), Math.ceil(bottom - top)];
  const pen = new Context({ width, height });
  pen.fillStyle = getComputedStyle(figure).backgroundColor;
  pen.fillRect(0, 0, width, height);
  for (const [index, chart] of charts.entries()) {
    pen.save();
    pen.translate(boxes[index].left - left, boxes[index].top - top);
    chart.paintWith(pen);
    pen.restore();
  }
  for (const key of keys) {
    const [swatch, style] = [/** @type {Element} */ (key.querySelector('.swatch')), getComputedStyle(key)];
    const { x, y, width, height } = swatch.getBoundingClientRect();
    const middle = y + height / 2 - top;
    pen.strokeStyle = getComputedStyle(swatch).getPropertyValue('--color');
    pen.lineWidth = 3;
    pen.setLineDash(swatch.matches('.dashed') ? [4, 3] : []);
    pen.beginPath();
    pen.moveTo(x - left, middle);
    pen.lineTo(x + width - left, middle);
    pen.stroke();
    Object.assign(pen, {
      font: `${style.fontSize} ${style.fontFamily}`,
      fillStyle: style.color,
      textAlign: 'left',
      textBaseline: 'middle',
    });
    pen.fillText(key.textContent.trim(), x + width + 4 - left, middle);
  }
  const svg = pen.getSvg();
  svg.setAttribute('viewBox', `0 0 ${width} ${height}`);
  svg.prepend(Object.assign(document.createElementNS(svg.namespaceURI, 'title'), { textContent: title }));
  return pen.getSerializedSvg();
}
