// Runs `sdae-lab` in a scratch folder.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../bin/sdae-lab.js', import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), 'sdae-lab-'));
after(() => rmSync(folder, { recursive: true }));

// A process that does not end by itself fails its test.
const OPTIONS = { cwd: folder, encoding: 'utf8', timeout: 300_000, killSignal: 'SIGKILL' };

export const cli = (...args) => spawnSync(process.execPath, [BIN, ...args], OPTIONS);
export const read = (name) => readFileSync(join(folder, name));

export function file(name, content) {
  const isRaw = typeof content === 'string' || content instanceof Uint8Array;
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  return name;
}

export function json(...args) {
  const { status, stdout, stderr } = cli(...args, '--json');
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

export function refuses(args, reason) {
  const { status, stdout, stderr } = cli(...args);
  assert.deepEqual([status, stdout, stderr.trim().split('\n').length], [1, '', 1], stderr);
  assert.match(stderr, reason);
}

/** Sends a signal twice, as Ctrl-C under npx does, at the first line of progress. */
export async function interrupt(signal, ...args) {
  const child = spawn(process.execPath, [BIN, ...args], OPTIONS);
  let stderr = '';
  child.stderr.on('data', (text) => {
    const wasTraining = stderr.includes('epoch');
    stderr += text;
    if (!wasTraining && stderr.includes('epoch')) for (const _ of [1, 2]) child.kill(signal);
  });
  const [status] = await once(child, 'close');
  const [, checkpoint, command] =
    stderr.match(/checkpoint is (.+)\. To go on:\n +(?:npx )?(.+)/) ?? assert.fail(stderr);
  return { status, checkpoint, command };
}

/** Runs a printed command as a user would paste it. */
export function paste(command) {
  const script = `program=$1; lab() { "$0" "$program" "$@"; }; ${command.replace('sdae-lab', 'lab')}`;
  const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, BIN], OPTIONS);
  assert.equal(status, 0, stderr);
}
