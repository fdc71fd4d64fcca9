// Hands files to the visitor: pictures of figures, and tables.

/** A phone adds .txt to the name of a download that has no type. */
const TYPES = {
  csv: 'text/csv',
  json: 'application/json',
  png: 'image/png',
  safetensors: 'application/octet-stream',
  svg: 'image/svg+xml',
};

/** @param {string} title @param {keyof typeof TYPES} extension @param {BlobPart} content */
export function saveFile(title, extension, content) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], { type: TYPES[extension] }));
  link.download = `${title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Text that starts like a formula gains an apostrophe, so that a spreadsheet shows it and does not run it.
 * @param {string | number} cell */
const csvCell = (cell) =>
  typeof cell === 'number' ? cell : `"${cell.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;

/** @param {string} title @param {(string | number)[][]} rows */
export const saveCsv = (title, rows) =>
  saveFile(title, 'csv', rows.map((row) => `${row.map(csvCell).join(',')}\r\n`).join(''));

/** The numbers of a figure's charts and tables, one block after another. @param {string} title @param {Element} figure */
export function saveData(title, figure) {
  /** @param {HTMLTableCellElement} cell */
  function value({ textContent }) {
    const text = textContent.trim();
    return /^−?[\d,]*\.?\d+$/.test(text) ? Number(text.replace('−', '-').replaceAll(',', '')) : text;
  }
  const blocks = [...figure.querySelectorAll('data-plot, table')].map((source) =>
    source instanceof HTMLTableElement
      ? [...source.rows].map((row) => [...row.cells].map(value))
      : /** @type {any} */ (source).rows,
  );
  saveCsv(
    title,
    blocks.filter((rows) => rows.length > 0).flatMap((rows, index) => (index > 0 ? [[], ...rows] : rows)),
  );
}

/** @param {string} title @param {Element} figure */
export async function saveSvg(title, figure) {
  const { svgOf } = await import('./svg.js');
  saveFile(title, 'svg', svgOf(title, figure));
}

/** Paints a figure's fills, canvases and words where they stand on the page. @param {string} title @param {Element} figure */
export function savePng(title, figure) {
  const scale = 2;
  const frame = figure.getBoundingClientRect();
  const canvas = Object.assign(document.createElement('canvas'), {
    width: scale * frame.width,
    height: scale * frame.height,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.setTransform(scale, 0, 0, scale, -scale * frame.x, -scale * frame.y);
  pen.textBaseline = 'middle';

  /** @param {Element} element */
  function paint(element) {
    if (element.matches('.quiet, fieldset, .visually-hidden') || !element.getClientRects().length) return;
    const style = getComputedStyle(element);
    const { x, y, width, height } = element.getBoundingClientRect();
    pen.fillStyle = style.backgroundColor;
    if (element.matches('.dashed')) pen.fillStyle = style.borderTopColor;
    if (element.matches('.ramp')) {
      pen.fillStyle = pen.createLinearGradient(x, 0, x + width, 0);
      for (const [at, grey] of ['black', 'white'].entries()) pen.fillStyle.addColorStop(at, grey);
    }
    pen.fillRect(x, y, width, height);
    pen.imageSmoothingEnabled = style.imageRendering !== 'pixelated';
    pen.globalAlpha = Number(style.opacity);
    if (style.mixBlendMode === 'multiply') pen.globalCompositeOperation = 'multiply';
    if (element instanceof HTMLCanvasElement && element.width > 0)
      pen.drawImage(element, x, y, width, height);
    Object.assign(pen, { globalAlpha: 1, globalCompositeOperation: 'source-over' });
    for (const child of element.childNodes) {
      if (child instanceof Element) paint(child);
      if (!(child instanceof Text)) continue;
      pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
      pen.fillStyle = style.color;
      for (const word of child.data.matchAll(/\S+/g)) {
        const range = new Range();
        range.setStart(child, word.index);
        range.setEnd(child, word.index + word[0].length);
        const [box] = range.getClientRects();
        if (box) pen.fillText(word[0], box.x, box.y + box.height / 2);
      }
    }
  }
  paint(figure);
  canvas.toBlob((blob) => blob && saveFile(title, 'png', blob));
}
