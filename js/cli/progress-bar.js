/** @import { Progress } from '../api/index.js' */

const WIDTH = 20;
/** A log gets a line this often, and whenever the stage changes. */
const LOG_MS = 5000;

/** Shows progress on stderr: one changing line on a terminal, occasional lines elsewhere. */
export function progressBar() {
  const { stderr } = process;
  /** A resumed run does not start from nothing. @type {{ time: number, fraction: number } | undefined} */
  let first;
  let last = { stage: '', time: 0 };
  return {
    /** @param {Progress} progress */
    show({ stage, epoch, epochs, fraction, loss }) {
      const time = performance.now();
      first ??= { time, fraction };
      const bar = '#'.repeat(Math.round(WIDTH * fraction)).padEnd(WIDTH, '.');
      const rate = (fraction - first.fraction) / ((time - first.time) / 1000);
      const left = rate > 0 ? `, ${Math.ceil((1 - fraction) / rate)} s left` : '';
      const line = `[${bar}] ${stage}, epoch ${epoch.toFixed(1)}/${epochs}, loss ${loss?.toPrecision(3) ?? '-'}${left}`;
      if (stderr.isTTY) stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
      else if (stage !== last.stage || time - last.time > LOG_MS) {
        stderr.write(`${line}\n`);
        last = { stage, time };
      }
    },
    clear() {
      if (stderr.isTTY) stderr.write('\r\x1b[K');
    },
  };
}
