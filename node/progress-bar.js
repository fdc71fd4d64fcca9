/** @import { Outline, Progress } from '../www/engine/wasm/simd/sdae.js' */

const WIDTH = 20;
/** A log gets a line this often, and whenever the stage changes. */
const LOG_MS = 5000;

/** Shows progress on stderr: one changing line on a terminal, occasional lines elsewhere. */
export function progressBar() {
  const { stderr } = process;
  const start = performance.now();
  let last = { stage: -1, time: start };
  return {
    /** @param {Progress} progress @param {Outline} outline */
    show({ stage, epoch, fraction, loss }, { stages }) {
      const { kind, frozen, epochs } = stages[stage];
      const time = performance.now();
      const bar = '#'.repeat(Math.round(WIDTH * fraction)).padEnd(WIDTH, '.');
      const left =
        fraction > 0 ? `, ${Math.ceil((((time - start) / 1000) * (1 - fraction)) / fraction)} s left` : '';
      const name = kind === 'pretrain' ? `layer ${frozen + 1}` : kind;
      const line = `[${bar}] ${name}, epoch ${epoch.toFixed(1)}/${epochs}, loss ${loss?.toPrecision(3) ?? '-'}${left}`;
      if (stderr.isTTY) stderr.write(`\r${line.slice(0, stderr.columns - 1)}\x1b[K`);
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
