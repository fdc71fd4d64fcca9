// The middle of the hourglass: a column of units for each layer, and the weights between them as bands.
import { PaintedElement } from './painted.js';

/** @typedef {'encoder' | 'code' | 'decoder' | 'head'} Part */
/** @typedef {{ units: number, part: Part, values?: ArrayLike<number> }} Column values are from 0 to 255 */
/** @typedef {{ part: Part, role?: string }} Band one that is `frozen` is grey, and one that is `training` stands out */
/**
 * @typedef {object} Body
 * @property {number} inputs
 * @property {number} outputs
 * @property {Column[]} columns
 * @property {Band[]} bands one into each column, and one out of the last
 * @property {boolean} [isCloud] the code is a distribution
 * @property {boolean} [hasLostDecoder]
 */

/** @param {CanvasRenderingContext2D} pen @param {[x: number, height: number][]} edges @param {number} middle */
function band(pen, [[left, a], [right, b]], middle) {
  pen.beginPath();
  pen.lineTo(left, middle - a / 2);
  pen.lineTo(right, middle - b / 2);
  pen.lineTo(right, middle + b / 2);
  pen.lineTo(left, middle + a / 2);
  pen.closePath();
}

/** As many of the first units as fit. @param {CanvasRenderingContext2D} pen @param {Column} column @param {DOMRect} box @param {number} cell */
function units(pen, { units, values }, { x, y, width, height }, cell) {
  const down = Math.min(units, Math.max(1, Math.floor(height / cell)));
  const across = Math.max(1, Math.min(Math.floor(units / down), Math.floor(width / cell)));
  const [wide, tall] = [width / across, height / down];
  for (let unit = 0; unit < across * down; unit++) {
    const grey = 30 + (225 * (values?.[unit] ?? 0)) / 255;
    pen.fillStyle = `rgb(${grey} ${grey} ${grey})`;
    pen.fillRect(
      x + Math.floor(unit / down) * wide + 0.5,
      y + (unit % down) * tall + 0.5,
      wide - 1,
      tall - 1,
    );
  }
}

/** @extends {PaintedElement<Body>} */
class HourglassBody extends PaintedElement {
  /** @param {import('./painted.js').Easel} easel @param {Body} body */
  paint({ pen, width, height, em, color }, { inputs, outputs, columns, bands, isCloud, hasLostDecoder }) {
    const hasCounts = width / (columns.length + 1) > 1.9 * em;
    const tall = height - (hasCounts ? 1.3 * em : 0) - 4;
    const [middle, most] = [tall / 2 + 2, Math.max(inputs, outputs, ...columns.map(({ units }) => units))];
    const heightOf = (/** @type {number} */ count) => tall * (0.2 + 0.8 * Math.sqrt(count / most));
    const gap = width / (columns.length + 1);
    /** @type {[number, number][]} */
    const edges = [inputs, ...columns.map(({ units }) => units), outputs].map((count, index) => [
      index * gap,
      heightOf(count),
    ]);

    if (hasLostDecoder) {
      band(pen, [edges[edges.length - 2], [width, tall]], middle);
      pen.setLineDash([4, 4]);
      pen.strokeStyle = color('--decoder');
      pen.stroke();
      pen.setLineDash([]);
    }
    for (const [index, { part, role }] of bands.entries()) {
      band(pen, edges.slice(index, index + 2), middle);
      pen.fillStyle = color(role === 'frozen' ? '--edge' : `--${part}`);
      pen.globalAlpha = role === 'training' ? 0.5 : 0.28;
      pen.fill();
    }
    Object.assign(pen, { globalAlpha: 1, textAlign: 'center', textBaseline: 'bottom' });
    for (const [index, column] of columns.entries()) {
      const [[x, high], cell] = [edges[index + 1], Math.max(4, tall / 24)];
      const wide = Math.min(0.5 * gap, (column.units >= inputs ? 8 : column.units > 30 ? 4 : 2) * cell);
      const box = new DOMRect(x - wide / 2, middle - high / 2, wide, high);
      pen.fillStyle = pen.shadowColor = color(`--${column.part}`);
      pen.shadowBlur = isCloud && column.part === 'code' ? 1.5 * em : 0;
      pen.fillRect(box.x - 2, box.y - 2, box.width + 4, box.height + 4);
      pen.shadowBlur = 0;
      if (hasCounts) pen.fillText(`${column.units}`, x, height);
      pen.fillStyle = color('--slate');
      pen.fillRect(box.x, box.y, box.width, box.height);
      units(pen, column, box, cell);
    }
  }
}
customElements.define('hourglass-body', HourglassBody);
