// The processor time that Chromium uses, over all its processes.
import { setTimeout as sleep } from 'node:timers/promises';
import { fail } from '../scripts/shell.js';

/** @import { Browser } from '@playwright/test' */

/** Milliseconds of it in the coming `milliseconds`. It is counted in ticks of 10 ms. @param {Browser} browser @param {number} milliseconds */
export async function cpuTime(browser, milliseconds) {
  const session = await browser.newBrowserCDPSession();
  const read = async () => (await session.send('SystemInfo.getProcessInfo')).processInfo;
  const before = new Map((await read()).map(({ id, cpuTime }) => [id, cpuTime]));
  await sleep(milliseconds);
  const seconds = (await read()).reduce((sum, { id, cpuTime }) => sum + cpuTime - (before.get(id) ?? 0), 0);
  await session.detach();
  return Math.round(1000 * seconds);
}

/** Waits out the redrawing and the checkpoint that follow a pause. @param {Browser} browser */
export async function settle(browser) {
  for (let tries = 0; tries < 200; tries++) if ((await cpuTime(browser, 150)) <= 10) return;
  fail('The browser is still busy after half a minute with nothing to do.');
}
