// The pad, through real mouse, touch and stylus events.
import { readFileSync } from 'node:fs';
import {
  card,
  expect,
  expectAccessible,
  open,
  press,
  reaches,
  test,
  testError,
  tilesOf,
  train,
  visit,
} from './helpers.js';

const DRAWINGS = JSON.parse(readFileSync(new URL('../fixtures/drawings.json', import.meta.url), 'utf8'));
const SEVEN = [
  [
    [0.25, 0.2],
    [0.5, 0.21],
    [0.75, 0.2],
    [0.6, 0.5],
    [0.45, 0.85],
  ],
];
/** An Arabic 7, which no template has. */
const arabicSeven = (wobble) => [
  [
    [0.25 + wobble, 0.2],
    [0.5 - wobble, 0.85],
    [0.75, 0.2 + wobble],
  ],
];

/** Fits strokes into a square of the pad, given in shares of its side. */
function fitted(strokes, [left, top, size] = [0.15, 0.15, 0.7]) {
  const [xs, ys] = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
  const [x0, y0] = [Math.min(...xs), Math.min(...ys)];
  const scale = size / Math.max(Math.max(...xs) - x0, Math.max(...ys) - y0);
  return strokes.map((stroke) => stroke.map(([x, y]) => [left + (x - x0) * scale, top + (y - y0) * scale]));
}

/** Input at the browser's own level, so that scrolling and capture behave as they do for a person. */
async function hand(page, kind) {
  const devtools = await page.context().newCDPSession(page);
  const { x, y, width } = await page.getByTestId('pad').boundingBox();
  const place = ([u, v], id = 0) => ({ x: x + u * width, y: y + v * width, id });
  const touch = (type, ...points) =>
    devtools.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(place) });
  const mouse = (type, point) => {
    const { x, y } = place(point);
    return devtools.send('Input.dispatchMouseEvent', {
      type,
      x,
      y,
      button: 'left',
      buttons: 1,
      clickCount: 1,
      pointerType: kind,
    });
  };
  return kind === 'touch'
    ? {
        down: (at) => touch('touchStart', at),
        move: (at) => touch('touchMove', at),
        up: () => touch('touchEnd'),
        touch,
      }
    : {
        down: (at) => mouse('mousePressed', at),
        move: (at) => mouse('mouseMoved', at),
        up: (at) => mouse('mouseReleased', at),
      };
}

async function draw(page, strokes, kind = 'mouse') {
  const { down, move, up } = await hand(page, kind);
  for (const stroke of strokes) {
    await down(stroke[0]);
    await Promise.all(stroke.slice(1).map((point) => move(point)));
    await up(stroke.at(-1));
  }
}

const prediction = (page) => page.getByTestId('prediction');
const input = async (page) => (await tilesOf(page.getByRole('img', { name: 'The input' })))[0];

async function clear(page) {
  await press(page, 'clear');
  await expect(prediction(page)).toHaveText('');
}

const hasInkAt = (page, point) =>
  page
    .getByTestId('pad')
    .locator('canvas')
    .evaluate(
      (canvas, [u, v]) =>
        canvas.getContext('2d').getImageData(u * canvas.width, v * canvas.height, 1, 1).data[3] === 255,
      point,
    );

test('digits in many styles are read, though canvas read-back returns noise', async ({ page }) => {
  await page.addInitScript(() => {
    CanvasRenderingContext2D.prototype.getImageData = (_x, _y, width, height) =>
      new ImageData(
        new Uint8ClampedArray(4 * width * height).map(() => 256 * Math.random()),
        width,
      );
  });
  await open(page, '#/draw');
  for (const { name, label, strokes } of DRAWINGS.filter(({ label }) => label !== null)) {
    await draw(page, fitted(strokes));
    await expect(prediction(page), name).toHaveText(`${label}`);
    await clear(page);
  }
});

test('size and place do not matter, and a thin 1 is not stretched', async ({ page }) => {
  await open(page, '#/draw');
  for (const square of [
    [0.88, 0.02, 0.08],
    [0.01, 0.01, 0.98],
  ]) {
    await draw(page, fitted(SEVEN, square));
    await expect(prediction(page)).toHaveText('7');
    await clear(page);
  }
  await draw(page, [
    [
      [0.1, 0.1],
      [0.102, 0.5],
      [0.1, 0.9],
    ],
  ]);
  await expect(prediction(page)).toHaveText('1');
  const inked = new Set((await input(page)).flatMap((value, index) => (value > 0 ? [index % 28] : [])));
  expect(inked.size).toBeLessThanOrEqual(5);
  expect([...inked]).toContain(14);
});

test('a tap is no digit, the answer comes during a stroke, Undo takes one back, and a smiley is doubted', async ({
  page,
}) => {
  await open(page, '#/draw');
  await draw(page, [
    [
      [0.5, 0.5],
      [0.53, 0.52],
    ],
  ]);
  await page.waitForTimeout(200);
  await expect(prediction(page)).toHaveText('');
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  const { down, move, up } = await hand(page, 'mouse');
  await down([0.5, 0.1]);
  await move([0.5, 0.9]);
  await expect(prediction(page)).toHaveText('1');
  await up([0.5, 0.9]);
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(prediction(page)).toHaveText('');
  await draw(page, fitted(DRAWINGS.find(({ name }) => /smiley/i.test(name)).strokes));
  await expect(page.getByTestId('verdict')).toContainText('Not sure');
  await clear(page);
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(page.getByTestId('verdict')).toContainText('Not sure');
  await expectAccessible(page);
});

for (const [kind, deviceScaleFactor] of [
  ['touch', 3],
  ['pen', 1.25],
]) {
  test.describe(`${kind} at pixel ratio ${deviceScaleFactor}`, () => {
    test.use({ viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true, deviceScaleFactor });

    test('inks under the pointer on a scrolled page, which stays still', async ({ page }) => {
      await open(page, '#/draw');
      await page.evaluate(() => scrollTo(0, 60));
      await draw(page, [[...SEVEN[0], [0.35, 1.15]]], kind);
      await expect(prediction(page)).toHaveText('7');
      expect([await hasInkAt(page, [0.5, 0.21]), await hasInkAt(page, [0.5, 0.3])]).toEqual([true, false]);
      expect(await page.evaluate(() => scrollY)).toBe(60);

      await page.setViewportSize({ width: 700, height: 390 });
      await page.emulateMedia({ colorScheme: 'dark' });
      await expect.poll(() => hasInkAt(page, [0.6, 0.5])).toBe(true);
      await expect(prediction(page)).toHaveText('7');
    });
  });
}

test.describe('with two fingers', () => {
  test.use({ hasTouch: true });

  test('the second leaves no ink', async ({ page }) => {
    await open(page, '#/draw');
    const { touch } = await hand(page, 'touch');
    await touch('touchStart', [0.5, 0.1]);
    await touch('touchStart', [0.5, 0.1], [0.1, 0.1]);
    await touch('touchMove', [0.5, 0.9], [0.1, 0.9]);
    await touch('touchEnd');
    await expect(prediction(page)).toHaveText('1');
    expect([await hasInkAt(page, [0.5, 0.5]), await hasInkAt(page, [0.1, 0.5])]).toEqual([true, false]);
  });
});

test('opening the pad fetches the reader and no other model or data', async ({ page }) => {
  const files = [];
  page.on('request', (request) =>
    files.push(request.url().match(/([a-z-]+)-[\w-]{8}\.safetensors$|idx/)?.[0]),
  );
  await open(page, '#/draw');
  expect(files.filter(Boolean)).toEqual([expect.stringMatching(/^reader-[\w-]{8}\.safetensors$/)]);
});

test('the keyboard alone picks a test digit and damages it, and the denoiser restores it better', async ({
  page,
}) => {
  await open(page, '#/draw');
  // The next random number picks the first test digit.
  await page.evaluate(() => {
    const { random } = Math;
    Math.random = () => Object.assign(Math, { random }) && 0;
  });
  await page.getByRole('button', { name: 'Pick a test digit' }).press('Enter');
  await expect(prediction(page)).toHaveText('7');
  await expect(page.getByText('The label is 7')).toBeVisible();
  for (const _ of [1, 2, 3, 4]) await page.getByRole('slider').press('ArrowRight');
  const errors = async () => (await page.getByTestId('restoring-error').allTextContents()).map(Number);
  await expect(page.getByRole('slider')).toHaveAttribute('aria-valuetext', '40%');
  await expect.poll(async () => (await errors())[0]).toBeGreaterThan(8);
  await expect.poll(async () => (await errors())[1] / (await errors())[0]).toBeLessThan(0.7);

  const [before, { width }] = [await errors(), await page.getByTestId('eraser').boundingBox()];
  await page.getByTestId('eraser').click({ position: { x: width / 2, y: width * 0.32 } });
  await expect.poll(async () => (await errors())[1]).toBeGreaterThan(before[1] + 1);
});

test('the stack reads the pad while it trains, beside the shipped model and one trained here', async ({
  page,
}) => {
  await open(page, '#/stack?preset=quick');
  await train(page, 'training');
  await page.getByRole('link', { name: 'Let this network read' }).click();
  await reaches(page, 'ready');
  await draw(page, SEVEN);
  await expect(page.locator('.answer')).toContainText('Stacking: quick');
  await train(page);
  expect(await testError(page)).toBeLessThan(4);
  await expect(card(page, 'Readers').locator('td b')).toHaveText(['7', '7', '7']);
  await expect(page.locator('.answer')).toContainText('Trained here');
  await visit(page, 'stack');
  await reaches(page, 'done');
  expect(await testError(page)).toBeLessThan(2.4);
});

test('corrections stored in format 1 still open, and work where storage is denied', async ({ page }) => {
  await page.addInitScript(() => {
    localStorage['sdae-lab/corrections/1'] =
      '[{"id":0.5,"label":7,"strokes":[[[0.25,0.2],[0.5,0.85],[0.75,0.2]]]}]';
  });
  await open(page, '#/draw');
  await expect(page.getByRole('button', { name: 'Remove your 7' })).toHaveCount(1);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  await draw(page, SEVEN);
  await page.getByRole('button', { name: 'That was a 7' }).click();
  await expect(page.getByRole('button', { name: 'Remove your 7' })).toHaveCount(2);
  await expect(page.getByText('will not store them')).toBeVisible();
});

test('corrections teach a new style, outlive a reload, and can be removed', async ({ page }) => {
  const learnt = () => expect(page.getByTestId('tuning')).toHaveAttribute('data-state', 'done');
  await open(page, '#/draw');
  await draw(page, arabicSeven(0.015));
  await expect(prediction(page)).toHaveText(/[^7]/);
  for (const wobble of [-0.04, -0.02, 0, 0.02, 0.04]) {
    await clear(page);
    await draw(page, arabicSeven(wobble));
    await page.getByRole('button', { name: 'That was a 7' }).click();
  }
  await learnt();
  await page.reload();
  await expect(page.getByRole('button', { name: 'Remove your 7' })).toHaveCount(5);
  await learnt();
  const [before, after] = (await page.getByTestId('tuning').textContent()).match(/[\d.]+(?=%)/g).map(Number);
  expect(before).toBeLessThan(1);
  expect(after - before).toBeLessThan(0.3);
  await draw(page, arabicSeven(0.015));
  await expect(prediction(page)).toHaveText('7');
  await page.getByRole('button', { name: 'Remove all' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(prediction(page)).toHaveText(/[^7]/);
  await page.reload();
  await reaches(page, 'ready');
  await expect(page.getByRole('button', { name: 'Remove your 7' })).toHaveCount(0);
});

test('a slip is measured and held back, also after a reload, until it is insisted on', async ({ page }) => {
  const ONE = [
    [
      [0.5, 0.1],
      [0.5, 0.5],
      [0.5, 0.9],
    ],
  ];
  await open(page, '#/draw');
  await draw(page, ONE);
  await page.getByRole('button', { name: 'That was a 2' }).click();
  await expect(page.getByTestId('held')).toContainText(/Not applied.* from 0\.\d+% to/);
  await expect(prediction(page)).toHaveText('1');
  await expectAccessible(page);
  await page.reload();
  await expect(page.getByTestId('held')).toBeVisible();
  await draw(page, ONE);
  await expect(prediction(page)).toHaveText('1');
  await page.getByRole('button', { name: 'Apply anyway' }).click();
  await expect(prediction(page)).toHaveText('2');
});
