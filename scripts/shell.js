// Paths and child processes for the scripts. Imports nothing that `npm ci` has to install first.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants as files, realpathSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const isRoot = process.getuid?.() === 0;
export const isWindows = process.platform === 'win32';

/** @param {string[]} parts */
export const fromRoot = (...parts) => join(fileURLToPath(new URL('..', import.meta.url)), ...parts);

/** Whether Node was started on this module. @param {ImportMeta} meta */
export const isEntry = (meta) => realpathSync(process.argv[1] ?? '.') === fileURLToPath(meta.url);

/** A failure that the user can fix, so it needs no stack trace. */
class Problem extends Error {}

/** @param {string} message @returns {never} */
export function fail(message) {
  throw new Problem(message);
}

/** Runs a script's body, and reports a `fail` in one line. @param {() => unknown} body */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(error instanceof Problem ? error.message : error);
    process.exitCode = 1;
  }
}

/**
 * Runs a program in the project's root, and fails if it does.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env] added to this process's environment
 */
export function run(program, args, env) {
  const { status, error } = spawnSync(program, args, { ...inRoot(env), stdio: 'inherit' });
  if (status !== 0) fail(`Failed: ${program} ${args.join(' ')}${error ? ` (${error.message})` : ''}`);
}

/**
 * `run`, beside other work.
 * @param {string} program
 * @param {string[]} args
 * @param {{ env?: NodeJS.ProcessEnv, onLine?: (line: string) => void, canWait?: boolean }} [options] `onLine` takes what it
 *   writes to stdout. One that `canWait` uses only the cores that others leave.
 */
export async function runAside(program, args, { env, onLine = console.log, canWait } = {}) {
  const child = spawn(program, args, { ...inRoot(env), stdio: ['inherit', 'pipe', 'inherit'] });
  if (canWait && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  createInterface(child.stdout).on('line', onLine);
  const [status] = await once(child, 'close');
  if (status !== 0) fail(`Failed: ${program} ${args.join(' ')}`);
}

/** @param {NodeJS.ProcessEnv} [env] */
const inRoot = (env) => ({ cwd: fromRoot(), env: { ...process.env, ...env } });

/** What a program prints, or undefined if it is absent or fails. @param {string} program @param {string[]} args */
export function output(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: fromRoot(), encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** @param {string} path */
export function isProgram(path) {
  try {
    accessSync(path, files.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The full path of the first of these programs that is on PATH. @param {string[]} names */
export function which(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.map((at) => join(at, isWindows ? `${name}.exe` : name)))
    .find(isProgram);
}

/** @param {string} folder */
export function prependPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/** Runs a program of an npm package. @param {string} script its path in node_modules @param {string[]} args */
export const runPackage = (script, args) =>
  run(process.execPath, [fromRoot('node_modules', script), ...args]);
