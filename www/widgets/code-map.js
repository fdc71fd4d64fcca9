// A plane of two-number codes: what the decoder makes of each place, and where the test images land.
import { classesOf } from './classes.js';
import { seriesColor } from './layout.js';
import { evenly } from './plane.js';
import { plot } from './plot.js';

/** @import { Run } from '../runs/run.js' */
/** @import { Chart } from './plot.js' */
/** @import { Mark } from './marks.js' */

const [MAPPED, ACROSS] = [600, 9];

/** The square that holds nearly all the codes, as its middle and its side. @param {number[][]} codes */
function extentOf(codes) {
  const ends = [0, 1].map((axis) => {
    const sorted = Float64Array.from(codes, (code) => code[axis]).sort();
    return [0.04, 0.96].map((share) => sorted[Math.floor(share * sorted.length)] ?? 0);
  });
  return {
    middle: ends.map(([low, high]) => (low + high) / 2),
    side: 1.15 * Math.max(1e-6, ...ends.map(([low, high]) => high - low)),
  };
}

/** @param {Run} run */
export const mapOf = (run) => run.peek('codeMap', [MAPPED]);

/** The codes of each class. @param {Run} run @returns {Mark[]} */
export function codeDots(run) {
  const map = mapOf(run);
  return (run.outline?.classes ? classesOf(run) : [{ label: 0, name: 'Images' }]).map(({ label, name }) => ({
    kind: 'dots',
    name,
    size: 2.2,
    color: seriesColor(label),
    points: map?.codes.filter((_, index) => (map.labels[index] ?? 0) === label) ?? [],
  }));
}

/**
 * @param {Run} run
 * @param {{ zoom?: number, around?: number[], marks?: Mark[], onPoint?: Chart['onPoint'] }} [view] `around` is where a zoom looks
 */
export function codeMap(run, { zoom = 1, around, marks = [], onPoint } = {}) {
  const map = mapOf(run);
  const whole = extentOf(map?.codes ?? []);
  const [middle, side] = [(zoom > 1 && around) || whole.middle, whole.side / zoom];
  const [xs, ys] = middle.map((at) =>
    evenly(at - (side / 2) * (1 - 1 / ACROSS), at + (side / 2) * (1 - 1 / ACROSS), ACROSS),
  );
  const places = ys.flatMap((y) => xs.map((x) => [x, y]));
  const [x, y] = middle.map((at, axis) => ({
    label: `Code ${axis + 1}`,
    domain: /** @type {[number, number]} */ ([at - side / 2, at + side / 2]),
  }));
  const tiles = map && run.peek('decode', [places.flat()], 'map');
  return plot({
    x,
    y,
    alt: `${run.name}: a map of the codes, with the decoded picture of each place`,
    shape: 'square',
    isOnSlate: true,
    hasNumbers: true,
    holdsTouch: Boolean(onPoint),
    marks: [
      { kind: 'tiles', color: '--chalk', opacity: 0.6, size: side / ACROSS, tiles, points: places },
      ...codeDots(run),
      ...marks,
    ],
    onPoint,
  });
}
