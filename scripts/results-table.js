// The tables in docs/results.md.
import published from '../www/results/published.json' with { type: 'json' };

/** @typedef {{ test_errors: number, test_images: number, best_epoch: number, stopped_epoch: number, seconds: number }} Outcome */

const ROWS = [...Object.keys(published.thesis), 'thesis-control', 'classic', 'quick', 'fast', 'best'];

/** @param {Record<string, number | undefined>} errors @param {string} name @param {number} digits as it was printed */
const quoted = (errors, name, digits) => (errors[name] ? `${(100 * errors[name]).toFixed(digits)}%` : '');

/** @param {number[]} values */
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** @param {Record<string, { runs: Outcome[], threads: number }>} results */
export function resultsTable(results) {
  const rows = ROWS.flatMap((name) => {
    const runs = results[name]?.runs;
    if (!runs) return [];
    const [{ test_images, best_epoch, stopped_epoch }] = runs;
    const errors = runs.map((run) => run.test_errors);
    const seconds = mean(runs.map((run) => run.seconds));
    const cells = [
      `\`${name}\``,
      `**${((100 * mean(errors)) / test_images).toFixed(3)}%**`,
      quoted(published.thesis, name, 3),
      quoted(published.tutorial, name, 2),
      `${errors.join(', ')} of ${test_images.toLocaleString('en')}`,
      name.startsWith('thesis') ? `${stopped_epoch} (best ${best_epoch})` : stopped_epoch,
      seconds < 300 ? `${seconds.toFixed(1)} s` : `${(seconds / 60).toFixed(1)} min`,
      results[name].threads,
    ];
    return [cells.map(String)];
  });
  const heading = [
    'preset',
    'test error',
    'thesis',
    'tutorial',
    'mistakes, by seed',
    'last epoch',
    'time',
    'threads',
  ];
  return aligned(heading, rows);
}

/** Each row's preset, the key and the words of its figure, and how many decimals that has. */
const GENERATIVE = /** @type {const} */ ([
  ['diffusion', 'distance', 'distance', 2],
  ['diffusion', 'agreement', 'agreement, %', 1],
  ['diffusion', 'novelty', 'novelty', 2],
  ['vae', 'negative_elbo', '−ELBO', 1],
  ['vae-reference', 'negative_elbo', '−ELBO', 1],
  ['inpainting', 'band', 'error in rows 10 to 17', 2],
  ['inpainting', 'column', 'in columns 10 to 17', 2],
  ['inpainting', 'square', 'in the central 12 × 12', 2],
  ['inpainting', 'half', 'in the lower half', 2],
]);

/** @param {Record<string, { runs: { seconds: number, figures: Record<string, number> }[], threads: number }>} results */
export function generativeTable(results) {
  const rows = GENERATIVE.filter(([name]) => name in results).map(([name, key, words, decimals]) => {
    const { runs, threads } = results[name];
    const values = runs.map(({ figures }) => figures[key]);
    return [
      `\`${name}\``,
      words,
      `**${mean(values).toFixed(decimals)}**`,
      values.map((value) => value.toFixed(decimals)).join(', '),
      runs[0].figures[`${key}_trivial`]?.toFixed(decimals) ?? '',
      `${mean(runs.map((run) => run.seconds)).toFixed(1)} s`,
      `${threads}`,
    ];
  });
  return aligned(['preset', 'figure', 'mean', 'by seed', 'mean image', 'time', 'threads'], rows);
}

/** As the formatter aligns it. @param {string[]} heading @param {string[][]} rows */
function aligned(heading, rows) {
  const widths = heading.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column].length)),
  );
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
