// Makes the README's pictures from the site in dist/: an animation of the front page, and generated digits.
// Usage: node scripts/screenshot.js
import { writeFileSync } from 'node:fs';
import gifenc from 'gifenc';
import { fromRoot } from './shell.js';
import { withSiteInBrowser } from './site-in-browser.js';

const [WIDTH, HEIGHT] = [960, 540];
/** A 3, as shares of the pad. */
const STROKE = [
  [0.3, 0.25],
  [0.45, 0.16],
  [0.64, 0.2],
  [0.66, 0.35],
  [0.47, 0.48],
  [0.68, 0.56],
  [0.7, 0.74],
  [0.52, 0.85],
  [0.28, 0.78],
];

await withSiteInBrowser(fromRoot('dist'), async (browser, url) => {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const [darkroom, gif] = [await browser.newPage(), gifenc.GIFEncoder()];
  /** @type {{ palette: number[][], pixels: Uint8Array } | undefined} */
  let last;

  /** Only what has changed is stored. @param {number} delay */
  async function frame(delay) {
    await page.waitForTimeout(250);
    const rgba = await darkroom.evaluate(
      async ([file, width, height]) => {
        const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
          new OffscreenCanvas(width, height).getContext('2d')
        );
        const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${file}`)).blob());
        Object.assign(pen, { imageSmoothingQuality: 'high' }).drawImage(image, 0, 0, width, height);
        return new Uint8Array(pen.getImageData(0, 0, width, height).data);
      },
      /** @type {const} */ ([(await page.screenshot()).toString('base64'), WIDTH, HEIGHT]),
    );
    const palette = last?.palette ?? gifenc.quantize(rgba, 127);
    const pixels = gifenc.applyPalette(rgba, palette);
    const changes = pixels.map((/** @type {number} */ index, /** @type {number} */ at) =>
      index === last?.pixels[at] ? 127 : index,
    );
    gif.writeFrame(changes, WIDTH, HEIGHT, {
      delay,
      transparent: true,
      transparentIndex: 127,
      dispose: 1,
      ...(!last && { palette: [...palette, ...Array(128 - palette.length).fill([0, 0, 0])] }),
    });
    last = { palette, pixels };
  }

  await page.goto(url);
  await page.getByTestId('prediction').getByText('7').waitFor();
  await frame(1500);
  const { x = 0, y = 0, width = 0 } = (await page.getByTestId('pad').boundingBox()) ?? {};
  for (const [index, [u, v]] of STROKE.entries()) {
    await page.mouse.move(x + u * width, y + v * width);
    if (index === 0) await page.mouse.down();
    else await frame(index + 1 < STROKE.length ? 200 : 1200);
  }
  await page.mouse.up();
  for (const _ of [1, 2])
    await page
      .getByRole('slider')
      .press('ArrowRight')
      .then(() => frame(800));
  await page.getByTestId('train').click();
  while ((await page.getByTestId('status').getAttribute('data-state')) !== 'done')
    await page.waitForTimeout(1500).then(() => frame(450));
  await frame(2000);
  gif.finish();
  writeFileSync(fromRoot('docs/front-page.gif'), gif.bytes());

  await page.goto(`${url}#/diffusion`);
  await page.locator('.precomputed [data-testid=samples]').screenshot({ path: fromRoot('docs/samples.png') });
});
