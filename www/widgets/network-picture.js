// A small network with every unit and weight drawn, for following one example forward or back.
import { html } from 'lit/html.js';
import { fixed, significant } from './format.js';
import { PaintedElement } from './painted.js';

/**
 * @typedef {object} Net
 * @property {boolean} isBackward
 * @property {number[][]} values of the hidden units, and of the outputs
 * @property {number[][]} weights `[hidden][output]`
 * @property {string[]} names of the outputs
 */

/** @extends {PaintedElement<Net>} */
class NetworkPicture extends PaintedElement {
  /** @param {import('./painted.js').Easel} easel @param {Net} net */
  paint({ pen, width, height, em, color }, { isBackward, values, weights, names }) {
    const [wide, tall] = [2.3 * em, Math.min(1.05 * em, height / 11)];
    const xs = [0.14 * width + wide, width - wide - 2 * em];
    const yOf = (/** @type {number} */ layer, /** @type {number} */ unit) =>
      (height * (unit + 0.5)) / values[layer].length;
    const signed = (/** @type {number} */ value) => color(value < 0 ? '--series-1' : '--series-0');
    /** What each edge carries: a weight times what stands at its start. */
    const flows = weights.map((row, unit) =>
      row.map((weight, output) => weight * (isBackward ? values[1][output] : values[0][unit])),
    );
    const strongest = Math.max(1e-30, ...flows.flat().map(Math.abs));

    pen.strokeStyle = color('--rule');
    for (const unit of values[0].keys()) {
      for (let pixel = 0; pixel < 7; pixel++)
        pen.stroke(new Path2D(`M0 ${height * (0.35 + pixel / 20)}L${xs[0] - wide} ${yOf(0, unit)}`));
    }
    for (const [unit, row] of flows.entries()) {
      for (const [output, flow] of row.entries()) {
        const ends = [
          [xs[0] + wide, yOf(0, unit)],
          [xs[1] - wide, yOf(1, output)],
        ];
        const [[fromX, fromY], [toX, toY]] = isBackward ? ends.reverse() : ends;
        const strength = Math.abs(flow) / strongest;
        Object.assign(pen, {
          strokeStyle: signed(flow),
          fillStyle: signed(flow),
          globalAlpha: 0.25 + 0.75 * strength,
          lineWidth: 0.7 + 4 * strength,
        });
        pen.save();
        pen.translate(fromX, fromY);
        pen.rotate(Math.atan2(toY - fromY, toX - fromX));
        const [length, barb] = [Math.hypot(toX - fromX, toY - fromY), 3 + 5 * strength];
        pen.stroke(new Path2D(`M0 0H${length}`));
        pen.fill(new Path2D(`M${0.3 * length + barb} 0l${-2 * barb} ${barb}v${-2 * barb}z`));
        pen.restore();
      }
    }
    Object.assign(pen, { textAlign: 'center', textBaseline: 'middle', lineWidth: 1.5 });
    for (const [layer, units] of values.entries()) {
      const largest = isBackward ? Math.max(1e-30, ...units.map(Math.abs)) : 1;
      for (const [unit, value] of units.entries()) {
        const [x, y] = [xs[layer], yOf(layer, unit)];
        pen.beginPath();
        pen.roundRect(x - wide, y - tall, 2 * wide, 2 * tall, tall);
        Object.assign(pen, {
          fillStyle: signed(value),
          strokeStyle: color('--edge'),
          globalAlpha: (0.45 * Math.abs(value)) / largest,
        });
        pen.fill();
        Object.assign(pen, { fillStyle: color('--ink'), globalAlpha: 1 });
        pen.stroke();
        pen.fillText(
          isBackward ? significant(Number(value.toPrecision(2))) : fixed(value),
          x,
          y,
          1.85 * wide,
        );
        if (layer === 1) pen.fillText(`“${names[unit]}”`, x + wide + em, y, 2 * em);
      }
    }
  }
}
customElements.define('network-picture', NetworkPicture);

/** @param {Net} net */
export function networkPicture(net) {
  const [hidden, outputs] = net.values.map((layer) => layer.map(significant).join(', '));
  return html`<network-picture role="img" aria-label="${net.isBackward ? 'δ' : 'Activations'}. Hidden units: ${hidden}. Outputs: ${outputs}." .picture=${net}></network-picture>`;
}
