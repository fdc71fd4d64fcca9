// Installs what the build and the tests need. Each step is quick when there is nothing to do.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fail, fromRoot, isEntry, isWindows, main, output, prependPath, run, which } from './shell.js';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_RUST_VERSION = '1.96';
const PACKAGES_STAMP = 'node_modules/.locks.sha256';

const userCache = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.cache');

/** Makes the machine ready to build, and puts the tools on this process's PATH. */
export function setUp() {
  installPackages(fromRoot());
  installRust();
}

/** The test runner comes with it, and only reads modules made by exactly its own version of the crate. */
export function installBindgenTool() {
  const locked = readFileSync(fromRoot('Cargo.lock'), 'utf8').match(
    /name = "wasm-bindgen"\s+version = "(.+)"/,
  );
  installTool(
    'wasm-bindgen-cli',
    locked?.[1] ?? fail('Cargo.lock does not list wasm-bindgen.'),
    'wasm-bindgen',
  );
}

/** Fails unless package.json's `engines` allows this Node. npm only warns, and then leaves out packages that Vite needs. */
function checkNode() {
  /** @type {string} */
  const range = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8')).engines.node;
  const have = process.versions.node;
  const isAllowed = range.split(' || ').some((choice) => {
    const [, sign, least, major] =
      choice.match(/^(\^|>=)((\d+)\.\d+\.\d+)$/) ??
      fail(`Write "${choice}" in engines as ^x.y.z or >=x.y.z.`);
    const isNewEnough = have.localeCompare(least, 'en', { numeric: true }) >= 0;
    return isNewEnough && (sign === '>=' || have.startsWith(`${major}.`));
  });
  if (!isAllowed) fail(`This needs Node ${range}, not ${have}: install one from https://nodejs.org.`);
}

/**
 * Installs a folder's npm packages, unless they are as this function left them: any other install may have been made
 * under a Node that is refused.
 * @param {string} folder
 */
export function installPackages(folder) {
  checkNode();
  /** @param {string} file */
  const read = (file) => (existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'utf8') : '');
  const hashLocks = () =>
    createHash('sha256')
      .update(read('package-lock.json'))
      .update(read('node_modules/.package-lock.json'))
      .digest('hex');
  if (read(PACKAGES_STAMP) === hashLocks()) return;
  console.error('Installing npm packages.');
  // An npm that runs this script hands down its settings, such as those of `npm install -g` or `npm pack --dry-run`.
  const overrides = [
    '--include=dev',
    '--include=optional',
    '--no-global',
    '--location=project',
    '--no-dry-run',
    '--no-audit',
    '--no-fund',
  ];
  const args = ['ci', '--ignore-scripts', ...overrides, '--prefix', folder];
  // It also hands down `allow-scripts` from an .npmrc, which `npm ci` refuses from anywhere but that file.
  const env = { npm_config_allow_scripts: undefined };
  if (isWindows) run('cmd', ['/c', 'npm', ...args], env);
  else run('npm', args, env);
  writeFileSync(join(folder, PACKAGES_STAMP), hashLocks());
}

export function installRust() {
  checkNode();
  if (!isWindows && !which('cc')) {
    fail(
      'Rust needs a linker: run `sudo apt install build-essential`, or `xcode-select --install` on macOS.',
    );
  }
  const hasTarget = () =>
    existsSync(output('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]) ?? '');
  if (hasTarget()) return;

  const prefix = fromRoot('.tools/rust');
  if (!existsSync(prefix)) {
    console.error(`Adding Rust's ${WASM_TARGET} target.`);
    output('rustup', ['target', 'add', WASM_TARGET]);
    if (hasTarget()) return;
    if (!which('micromamba')) {
      fail(
        `Rust for wasm is missing: install https://rustup.rs, then run \`rustup target add ${WASM_TARGET}\`.`,
      );
    }
    console.error('rustup could not add it. Installing Rust from conda-forge into .tools/rust.');
    const packages = ['rust', 'rust-src', `rust-std-${WASM_TARGET}`].map(
      (name) => `${name}=${CONDA_RUST_VERSION}`,
    );
    run('micromamba', [
      'create',
      '-qy',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ]);
  }
  prependPath(join(prefix, isWindows ? 'Library/bin' : 'bin'));
  if (!hasTarget()) fail('The Rust in .tools/rust is incomplete: delete that folder and try again.');
}

/** Whether the standard library's source, which the threaded builds recompile, is there or could be added. */
export function installRustSource() {
  const isThere = () =>
    existsSync(join(`${output('rustc', ['--print', 'sysroot'])}`, 'lib/rustlib/src/rust/library'));
  if (!isThere()) output('rustup', ['component', 'add', 'rust-src']);
  return isThere();
}

/** @param {string} component rustup's name for it @param {string} subcommand cargo's name for it */
export function installComponent(component, subcommand) {
  if (output('cargo', [subcommand, '--version'])) return;
  if (!which('rustup')) fail(`${component} is missing: install it the way you installed Rust.`);
  run('rustup', ['component', 'add', component]);
}

/**
 * Puts one version of a Rust program on PATH. It is compiled once for each user, not for each clone.
 * @param {string} crate
 * @param {string} version
 */
export function installTool(crate, version, program = crate) {
  const isReady = () => output(program, ['--version'])?.split(/\s/)[1] === version;
  if (isReady()) return;
  const root = join(userCache, 'sdae-lab', `${crate}-${version}`);
  prependPath(join(root, 'bin'));
  if (isReady()) return;
  console.error(`Compiling ${crate} ${version} into ${root}. This takes about a minute, once.`);
  // Optimising these tools takes minutes, and saves a second or two each time that they run.
  const env = { CARGO_PROFILE_RELEASE_OPT_LEVEL: '0', CARGO_PROFILE_RELEASE_LTO: 'off' };
  run('cargo', ['install', crate, '--version', version, '--locked', '--force', '--root', root], env);
}

if (isEntry(import.meta)) await main(() => installPackages(fromRoot()));
