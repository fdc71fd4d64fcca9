// Images and codes as the bytes of a file.
import { encode } from 'fast-png';

/** @typedef {Uint8Array[] | Float32Array[]} Rows square images, or codes */

const GUTTER = { pixels: 1, grey: 96 };

/** @param {Rows} rows */
const areImages = (rows) => rows[0] instanceof Uint8Array;

/** NumPy's format 1.0. @param {Rows} rows */
function npy(rows) {
  const [width, side] = [rows[0].length, Math.sqrt(rows[0].length)];
  const [type, shape] = areImages(rows) ? ['|u1', [side, side]] : ['<f4', [width]];
  const fields = `{'descr': '${type}', 'fortran_order': False, 'shape': (${[rows.length, ...shape].join(', ')}), }`;
  // The values start at byte 128: ten bytes, and then a header of 0x76.
  const header = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${fields.padEnd(0x75)}\n`, 'latin1');
  const values = rows.map((row) => new Uint8Array(row.buffer, row.byteOffset, row.byteLength));
  return Buffer.concat([header, ...values]);
}

/** Nine digits give any float32 back exactly. @param {Rows} rows */
function csv(rows) {
  /** @param {Uint8Array | Float32Array} row */
  const cells = (row) => (areImages(rows) ? row : Array.from(row, (value) => Number(value.toPrecision(9))));
  return Buffer.concat(rows.map((row) => Buffer.from(`${cells(row).join()}\n`)));
}

/** One square sheet, row after row. @param {Rows} images */
function png(images) {
  const [side, columns] = [Math.sqrt(images[0].length), Math.ceil(Math.sqrt(images.length))];
  const pitch = side + GUTTER.pixels;
  const [width, height] = [columns, Math.ceil(images.length / columns)].map((n) => n * pitch - GUTTER.pixels);
  const data = new Uint8Array(width * height).fill(GUTTER.grey);
  for (const [index, image] of images.entries()) {
    const corner = (Math.floor(index / columns) * width + (index % columns)) * pitch;
    for (let y = 0; y < side; y++) data.set(image.subarray(y * side, (y + 1) * side), corner + y * width);
  }
  return encode({ width, height, data, channels: 1 });
}

/** By a file's ending. @type {Record<'images' | 'codes', Record<string, (rows: Rows) => Uint8Array>>} */
export const FORMATS = {
  images: { '.npy': npy, '.png': png, '.csv': csv },
  codes: { '.npy': npy, '.csv': csv },
};
