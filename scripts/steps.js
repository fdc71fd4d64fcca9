import { setUp } from './setup.js';
import { fail, main } from './shell.js';

/**
 * Sets up, then runs and times the steps named on the command line, or all of them. Stops at the first failure.
 * @param {Record<string, () => unknown>} steps
 */
export function runSteps(steps) {
  return main(() => {
    const all = Object.keys(steps);
    const chosen = process.argv[2] ? process.argv.slice(2) : all;
    const unknown = chosen.find((name) => !all.includes(name));
    if (unknown) fail(`There is no step "${unknown}". Choose from: ${all.join(', ')}.`);

    const times = [timed('set-up', setUp), ...chosen.map((name) => timed(name, steps[name]))];
    console.log(`\nAll passed: ${times.join(', ')}`);
  });
}

/** @param {string} name @param {() => unknown} step */
function timed(name, step) {
  console.log(`\n== ${name}`);
  const start = performance.now();
  step();
  const time = `${name} ${((performance.now() - start) / 1000).toFixed(1)} s`;
  console.log(`== passed: ${time}`);
  return time;
}
