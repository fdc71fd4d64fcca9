// A grid of small grey pictures: filters or digits.
import { html, nothing } from 'lit/html.js';
import { showDialog } from './dialog.js';

/** @import { Tiles } from '../../js/engine/wasm/simd/sdae.js' */
/** @typedef {{ tiles?: Tiles, across: number, down: number, first?: number, lights?: ArrayLike<number>, hole?: Uint8Array, ring?: number }} Grid
 * Each tile is lit up as far as its value in `lights` goes from 0 to 255. The pixels of a `hole` are tinted, and one tile may have a `ring`. */

const GAP = 1;
const MNIST_SIDE = 28;

/** The colour of each grey, as a pixel's four bytes. @param {number[]} gains of red, green and blue */
const shades = (gains) =>
  Uint32Array.from({ length: 256 }, (_, grey) =>
    gains.reduce(
      (pixel, gain, channel) => pixel + Math.min(255, Math.round(gain * grey)) * 256 ** channel,
      0xff000000,
    ),
  );
const HOLE = 0xff66336e;
const GREYS = shades([1, 1, 1]);
/** From dim to a warm glow. @param {number} light 0 to 1 */
const lit = (light) => shades([0.8 + 0.5 * light, 0.8 + 0.3 * light, 0.8 - 0.2 * light]);

class TileGrid extends HTMLElement {
  #canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
  /** @type {Grid | undefined} */
  #drawn;
  /** Reused, because live pictures would otherwise make megabytes of garbage a second. */
  #image = new ImageData(1, 1);

  connectedCallback() {
    this.append(this.#canvas);
  }

  /** Places without a tile are drawn faintly, so that nothing moves when the tiles arrive. @param {Grid} grid */
  set grid(grid) {
    const { tiles, across, down, first = 0, lights, hole, ring } = grid;
    const old = this.#drawn;
    if (
      old &&
      Object.entries({ ...old, ...grid }).every(
        ([name]) => Reflect.get(old, name) === Reflect.get(grid, name),
      )
    )
      return;
    this.#drawn = grid;
    const side = tiles?.side ?? MNIST_SIDE;
    const [width, height] = [across, down].map((count) => count * (side + GAP) - GAP);
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.#canvas, { width, height });
    }
    const pixels = new Uint32Array(this.#image.data.buffer).fill(0);
    for (let place = 0; place < across * down; place++) {
      const corner = (Math.floor(place / across) * width + (place % across)) * (side + GAP);
      const source = tiles && first + place < tiles.count ? tiles.pixels : undefined;
      const shade = lights ? lit((lights[first + place] ?? 0) / 255) : GREYS;
      for (let y = 0, from = (first + place) * side * side; y < side; y++) {
        for (let x = 0; x < side; x++, from++) {
          pixels[corner + y * width + x] = source
            ? hole?.[y * side + x]
              ? HOLE
              : shade[source[from]]
            : 0x22808080;
        }
      }
    }
    const pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext('2d'));
    pen.putImageData(this.#image, 0, 0);
    if (ring === undefined) return;
    pen.strokeStyle = 'gold';
    pen.strokeRect(
      (ring % across) * (side + GAP) + 0.5,
      Math.floor(ring / across) * (side + GAP) + 0.5,
      side - 1,
      side - 1,
    );
  }
}
customElements.define('tile-grid', TileGrid);

/** @param {string} label @param {Grid} grid @param {string} [testId] */
export const tileGrid = (label, grid, testId) =>
  html`<tile-grid role="img" aria-label=${label} data-testid=${testId ?? nothing} .grid=${grid}></tile-grid>`;

/** @param {string} label @param {Tiles | undefined} tiles @param {number} [first] @param {Uint8Array} [hole] */
export const oneTile = (label, tiles, first, hole) =>
  tileGrid(label, { tiles, across: 1, down: 1, first, hole });

/** The unit that the dialog shows, which follows the training. @type {{ label: string, index: number } | undefined} */
let enlarged;

/** @param {string} label @param {Tiles} tiles @param {number} index */
function enlarge(label, tiles, index) {
  /** @param {number} by */
  const move = (by) => enlarge(label, tiles, (index + by + tiles.count) % tiles.count);
  enlarged = { label, index };
  showDialog(
    `${label}: unit ${index + 1}`,
    html`<div class="enlarged">${oneTile('The weights of this unit', tiles, index)}</div>
      <div class="row">
        <button @click=${() => move(-1)}>← Previous</button><button @click=${() => move(1)}>Next →</button>
      </div>`,
  );
}

/** A grid of filters, any of which a click enlarges. @param {string} label @param {Grid} grid */
export function filterGrid(label, grid) {
  const { tiles, across, down } = grid;
  if (tiles && enlarged?.label === label && document.querySelector('dialog[open] .enlarged'))
    enlarge(label, tiles, enlarged.index);
  /** @param {MouseEvent} event */
  function open(event) {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const column = Math.floor(((event.clientX - box.x) / box.width) * across);
    const row = Math.floor(((event.clientY - box.y) / box.height) * down);
    // A click from the keyboard has no place, and opens the first.
    const index = event.detail > 0 ? row * across + column : 0;
    if (tiles && index < tiles.count) enlarge(label, tiles, index);
  }
  return html`<button class="picture" aria-label="${label}: enlarge a filter" @click=${open}>
    ${tileGrid(label, grid, 'filters')}
  </button>`;
}

/** A tile over each caption. @param {string} label @param {Tiles | undefined} tiles @param {unknown[]} captions @param {number} across @param {string} [testId] */
export const captionedTiles = (label, tiles, captions, across, testId) =>
  Array.from({ length: Math.ceil(captions.length / across) }, (_, row) => {
    const first = row * across;
    const cells = Array.from(
      { length: across },
      (_, column) => html`<span>${captions[first + column]}</span>`,
    );
    return html`<div>
      ${tileGrid(label, { tiles, across, down: 1, first }, testId)}
      <div class="captions">${cells}</div>
    </div>`;
  });

/** Rows of `across` images, each row with a name. @param {(readonly [name: unknown, tiles: Tiles | undefined, hole?: Uint8Array])[]} rows @param {number} across */
export const strips = (rows, across) =>
  html`<div class="strips">
    ${rows.map(([name, tiles, hole]) => html`<span>${name}</span>${tileGrid('A row of images', { tiles, across, down: 1, hole })}`)}
  </div>`;

/** @param {Tiles} tiles @param {number[]} indices @returns {Tiles} */
export function pickTiles({ side, pixels }, indices) {
  const picked = new Uint8Array(indices.length * side ** 2);
  for (const [place, index] of indices.entries())
    picked.set(pixels.slice(index * side ** 2, (index + 1) * side ** 2), place * side ** 2);
  return { count: indices.length, side, pixels: picked };
}
