// Folders of pictures, as a user has them.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { encode } from 'fast-png';

const mnist = (part) =>
  gunzipSync(readFileSync(new URL(`../../www/data/test-${part}.idx.gz`, import.meta.url)));

/**
 * Writes `count` PNGs of dark digits on white, 56 × 56, into a subfolder for each class, and gives `folder`.
 * `names[d]` is the class of the digit d.
 */
export function writePictures(folder, count = 90, names = ['ring', 'stick', 'swan']) {
  const [pixels, labels] = [mnist('images').subarray(16), mnist('labels').subarray(8)];
  const rows = [...labels.keys()].filter((row) => labels[row] < names.length).slice(0, count);
  for (const name of names) mkdirSync(join(folder, name), { recursive: true });
  for (const row of rows) {
    const pixel = (_, at) => 255 - pixels[784 * row + 28 * Math.floor(at / 112) + ((at % 56) >> 1)];
    const data = Uint8Array.from({ length: 56 * 56 }, pixel);
    writeFileSync(
      join(folder, names[labels[row]], `${row}.png`),
      encode({ width: 56, height: 56, channels: 1, data }),
    );
  }
  return folder;
}
