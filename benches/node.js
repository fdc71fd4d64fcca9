// Times the command line and the API, at the usual size and at ten times it.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { median, table, times } from './figures.js';
import { TASKS } from './node-rows.js';

/** @import { Task } from './node-rows.js' */

export const ROWS = Object.keys(TASKS);

/** Median milliseconds of the command and of the API. @param {Task} task @param {number} scale @param {number} rounds */
async function measure(task, scale, rounds) {
  const [home, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), 'sdae-bench-'))];
  process.chdir(folder);
  try {
    /** @type {Record<string, number>} */
    const medians = {};
    for (const [way, work] of Object.entries(await task.prepare(scale))) {
      const results = [];
      while (results.length < rounds) results.push(await work());
      medians[way] = median(results);
    }
    return medians;
  } finally {
    process.chdir(home);
    rmSync(folder, { recursive: true });
  }
}

/** @param {number | undefined} milliseconds */
const rounded = (milliseconds) => milliseconds && Number(milliseconds.toPrecision(3));

/** @param {import('./flags.js').Options} options */
export async function run({ rows = ROWS, rounds = 3 }) {
  const lines = [];
  for (const id of rows) {
    console.error(`Timing ${id}.`);
    const task = TASKS[id];
    const [usual, large] = [await measure(task, 1, rounds), task.grows && (await measure(task, 10, rounds))];
    lines.push({
      what: task.what,
      'command, ms': rounded(usual.command),
      'API, ms': rounded(usual.api),
      ...(large && {
        'ten times the': task.grows,
        'then command, ms': rounded(large.command),
        'then API, ms': rounded(large.api),
        'growth in the API': times(large.api / usual.api),
      }),
    });
  }
  console.log(`${table(lines)}

${cpus()[0].model.trim()}, ${availableParallelism()} cores, Node ${process.versions.node}. Medians of ${rounds}.
A command includes starting Node, unless it is being stopped.`);
}
