// Scores the digits that `sdae-lab sample` made. Usage: node scripts/score-samples.js samples.npy
import { readBytes } from '../js/cli/files.js';
import { judgeSamples } from './judge.js';
import { fail, main } from './shell.js';

const BYTE_IMAGES =
  /^\x93NUMPY.{4}\{'descr': '\|u1', 'fortran_order': False, 'shape': \(\d+, (28, 28|784)\).*?\n/s;

await main(async () => {
  if (process.argv.length !== 3) fail('Usage: node scripts/score-samples.js samples.npy');
  const file = readBytes(process.argv[2]);
  const header = file.toString('latin1', 0, 256).match(BYTE_IMAGES);
  if (!header) return fail(`${process.argv[2]} is not a NumPy file of 28 × 28 bytes an image.`);
  console.log(JSON.stringify(await judgeSamples(file.subarray(header[0].length))));
});
