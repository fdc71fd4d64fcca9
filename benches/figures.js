// Medians and Markdown, for every report.
import { availableParallelism } from 'node:os';

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {number} fraction */
export const percent = (fraction) => `${Math.round(100 * fraction)}%`;
/** @param {number} ratio */
export const times = (ratio) => `${ratio.toFixed(2)}×`;
/** @param {number} count */
export const whole = (count) => Math.round(count).toLocaleString('en');
/** @param {number} count */
export const threadCount = (count) => (count === 1 ? '1 thread' : `${count} threads`);
/** @param {number} bytes */
export const megabytes = (bytes, digits = 0) => `${(bytes / 1e6).toFixed(digits)} MB`;
/** @param {number} cores */
export const claimed = (cores) => `cores: ${cores} claimed, ${availableParallelism()} real`;

/** Each row maps headings to cells. A column without any cell is left out. @param {Record<string, unknown>[]} rows */
export function table(rows) {
  const header = [...new Set(rows.flatMap(Object.keys))].filter((key) => rows.some((row) => row[key]));
  const rule = header.map((_, column) => (column === 0 ? '---' : '---:'));
  const body = rows.map((row) => header.map((key) => row[key] || '–'));
  return [header, rule, ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/**
 * Prints each row of a slow table as soon as it is measured.
 * @param {string[]} header
 * @param {string[]} rows
 * @param {(row: string, column: number) => Promise<string>} measure a cell; columns count from the one after the row's name
 */
export async function printRows(header, rows, measure) {
  console.log(`| ${header.join(' | ')} |\n|${' --- |'.repeat(header.length)}`);
  for (const row of rows) {
    const cells = [];
    while (cells.length + 1 < header.length) cells.push(await measure(row, cells.length));
    console.log(`| ${row} | ${cells.join(' | ')} |`);
  }
}
