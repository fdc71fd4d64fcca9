// The things that a chart can draw.

/**
 * @typedef {object} Mark
 * @property {keyof typeof MARKS} kind
 * @property {number[][]} points `[x, y]`, and more for some kinds
 * @property {string} color a CSS variable
 * @property {string} [name] for the legend
 * @property {boolean} [isDashed]
 * @property {number} [size] the radius of a dot in pixels, or the width of a bar or cell in the data's units
 * @property {string} [text]
 * @property {import('../../js/engine/wasm/simd/sdae.js').Tiles} [tiles]
 * @property {number} [opacity]
 * @property {number} [offset] of bars that stand side by side, or of spreads, in pixels
 * @property {boolean} [isJoined] whether a line joins spreads
 */
/** @typedef {(pen: CanvasRenderingContext2D, mark: Mark, toX: (x: number) => number, toY: (y: number) => number) => void} Painter */

/** Reused, because a live picture would otherwise make megabytes of garbage a second. */
const sheet = document.createElement('canvas');
let image = new ImageData(1, 1);

/** The tiles, one under another. @param {NonNullable<Mark['tiles']>} tiles */
function sheetOf({ count, side, pixels }) {
  if (image.width !== side || image.height !== count * side) {
    image = new ImageData(side, count * side);
    Object.assign(sheet, { width: side, height: count * side });
  }
  const colors = new Int32Array(image.data.buffer);
  for (let at = 0; at < pixels.length; at++) colors[at] = (0xff << 24) | (pixels[at] * 0x010101);
  sheet.getContext('2d')?.putImageData(image, 0, 0);
  return sheet;
}

/** @type {Painter} */
function circles(pen, { points, size = 3.5 }, toX, toY) {
  pen.beginPath();
  for (const [x, y] of points) {
    pen.moveTo(toX(x) + size, toY(y));
    pen.arc(toX(x), toY(y), size, 0, 2 * Math.PI);
  }
}

/** @type {Record<'line' | 'spreads' | 'dots' | 'rings' | 'bars' | 'cells' | 'arrows' | 'glyphs' | 'paths' | 'tiles', Painter>} */
export const MARKS = {
  /** With dots, if it has a `size`. */
  line(pen, mark, toX, toY) {
    pen.setLineDash(mark.isDashed ? [6, 4] : []);
    pen.beginPath();
    for (const [x, y] of mark.points) pen.lineTo(toX(x), toY(y));
    pen.stroke();
    if (mark.size || mark.points.length === 1) MARKS.dots(pen, mark, toX, toY);
  },

  /** `[x, mean, lowest, highest]` */
  spreads(pen, mark, toX, toY) {
    const across = (/** @type {number} */ x) => toX(x) + (mark.offset ?? 0);
    for (const [x, , low, high] of mark.points.filter(([, , low, high]) => high > low)) {
      pen.fillRect(across(x) - 1, toY(high), 2, toY(low) - toY(high));
      for (const end of [low, high]) pen.fillRect(across(x) - 6, toY(end) - 1, 12, 2);
    }
    MARKS[mark.isJoined ? 'line' : 'dots'](pen, { ...mark, size: 4 }, across, toY);
  },

  dots(pen, mark, toX, toY) {
    circles(pen, mark, toX, toY);
    pen.fill();
  },

  rings(pen, mark, toX, toY) {
    circles(pen, { size: 7, ...mark }, toX, toY);
    pen.stroke();
  },

  bars(pen, { points, size = 1, offset = 0 }, toX, toY) {
    for (const [x, y] of points)
      pen.fillRect(toX(x + offset - size / 2), toY(y), toX(size) - toX(0) - 1, toY(0) - toY(y));
  },

  /** `[x, y, opacity]` */
  cells(pen, { points, size = 1 }, toX, toY) {
    for (const [x, y, opacity] of points) {
      // Whole pixels, so that no seam shows between cells.
      const [left, right] = [x - size / 2, x + size / 2].map((edge) => Math.round(toX(edge)));
      const [top, bottom] = [y + size / 2, y - size / 2].map((edge) => Math.round(toY(edge)));
      pen.globalAlpha = opacity;
      pen.fillRect(left, top, right - left, bottom - top);
    }
  },

  /** `[x, y, dx, dy]`. An arrow longer than `size` is drawn at that length. */
  arrows(pen, { points, size = Infinity }, toX, toY) {
    pen.lineWidth = 1.3;
    pen.beginPath();
    for (const [x, y, dx, dy] of points) {
      const shrink = Math.min(1, size / Math.hypot(dx, dy));
      const [tipX, tipY] = [toX(x + shrink * dx), toY(y + shrink * dy)];
      const angle = Math.atan2(tipY - toY(y), tipX - toX(x));
      const barb = Math.min(5, 0.6 * Math.hypot(tipX - toX(x), tipY - toY(y)));
      pen.moveTo(toX(x), toY(y));
      pen.lineTo(tipX, tipY);
      for (const turn of [-0.5, 0.5]) {
        pen.moveTo(tipX - barb * Math.cos(angle + turn), tipY - barb * Math.sin(angle + turn));
        pen.lineTo(tipX, tipY);
      }
    }
    pen.stroke();
  },

  /** Each point is a whole line: `[x, y, x, y, …]`, which ends in a dot. */
  paths(pen, mark, toX, toY) {
    pen.lineWidth = 1.5;
    pen.beginPath();
    for (const path of mark.points) {
      pen.moveTo(toX(path[0]), toY(path[1]));
      for (let at = 2; at < path.length; at += 2) pen.lineTo(toX(path[at]), toY(path[at + 1]));
    }
    pen.stroke();
    MARKS.dots(pen, { ...mark, points: mark.points.map((path) => path.slice(-2)) }, toX, toY);
  },

  /** One of its `tiles` at each point, `size` wide in the data's units. */
  tiles(pen, { points, tiles, size = 1 }, toX, toY) {
    if (!tiles) return;
    const [sheet, side] = [sheetOf(tiles), toX(size) - toX(0)];
    for (const [index, [x, y]] of points.slice(0, tiles.count).entries())
      pen.drawImage(
        sheet,
        0,
        index * tiles.side,
        tiles.side,
        tiles.side,
        toX(x) - side / 2,
        toY(y) - side / 2,
        side,
        side,
      );
  },

  /** Its `text` at each point, so that classes differ by more than colour. */
  glyphs(pen, { points, text = '' }, toX, toY) {
    pen.font = `600 ${pen.font}`;
    for (const [x, y] of points) pen.fillText(text, toX(x), toY(y));
  },
};
