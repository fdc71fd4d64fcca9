// Compiles the wasm modules, and the tool that writes their JavaScript.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { WASM_TARGET } from './setup.js';
import { fail, fromRoot, output, runAside } from './shell.js';

/** What each kind of SIMD adds to Rust's default wasm features, as rustc names it. @type {Record<string, string>} */
const FEATURES = { simd: '+simd128', relaxed: '+simd128,+relaxed-simd' };
const SHARED_MEMORY = [
  '--shared-memory',
  '--import-memory',
  `--max-memory=${2 ** 32}`,
  ...['__wasm_init_tls', '__tls_size', '__tls_align', '__tls_base', '__heap_base'].map(
    (name) => `--export=${name}`,
  ),
];
/** Rust warns of every build with threads, and has no flag to stop that. */
const EXPECTED_WARNING = /-Ctarget-feature`: `atomics`|^\d+ warnings? emitted/;

/** The builds with one thread, in which the Rust tests also run. Each has a twin, `<build>-threads`. */
export const BUILDS = Object.keys(FEATURES);
/** A crate of its own, built once, with plain SIMD. */
export const READERS = 'readers';

/** @param {string} build */
export const hasThreads = (build) => build.endsWith('-threads');
/** @param {string} build */
export const plainOf = (build) => (build === READERS ? 'simd' : build.replace('-threads', ''));
/** @param {string} build */
const packageOf = (build) => `--package=${build === READERS ? 'sdae-readers' : 'sdae'}`;

/** The environment in which cargo compiles every crate for one build. @param {string} build */
export function cargoEnv(build) {
  // Panic messages hold source paths, which would otherwise publish the builder's home folder.
  const folders = {
    cargo: process.env.CARGO_HOME ?? join(homedir(), '.cargo'),
    rust: output('rustc', ['--print', 'sysroot']),
  };
  const remaps = Object.entries(folders).map(([name, path]) => `--remap-path-prefix=${path}=${name}`);
  const features = FEATURES[plainOf(build)] + (hasThreads(build) ? ',+atomics' : '');
  return {
    CARGO_TARGET_DIR: fromRoot('target', build),
    CARGO_ENCODED_RUSTFLAGS: [`-Ctarget-feature=${features}`, ...remaps].join('\x1f'),
    // Only a nightly flag recompiles the standard library with atomics, and this allows it on stable Rust.
    ...(hasThreads(build) && { RUSTC_BOOTSTRAP: '1' }),
  };
}

/**
 * Runs Cargo, and resolves to the files that it made last. Only the compiler's complaints are printed.
 * @param {string[]} args @param {string[]} rustc
 * @param {{ env: NodeJS.ProcessEnv, onCrate?: (isFresh: boolean) => void, canWait?: boolean }} options
 */
async function cargo(args, rustc, { onCrate, ...options }) {
  /** @type {string[]} */
  let files = [];
  /** @param {string} line */
  function onLine(line) {
    // Other tools may print lines among Cargo's.
    const { reason, message, target, filenames, fresh } = line.startsWith('{') ? JSON.parse(line) : {};
    if (reason === 'compiler-message' && !EXPECTED_WARNING.test(message.message))
      console.error(message.rendered);
    if (reason !== 'compiler-artifact' || target.kind.includes('custom-build')) return;
    files = filenames;
    onCrate?.(fresh);
  }
  await runAside('cargo', [...args, '--quiet', '--message-format=json', ...rustc], { ...options, onLine });
  return files;
}

/**
 * Resolves to the module's path. Two builds share it, so it holds this one only until the other is compiled.
 * @param {string} build @param {(isFresh: boolean) => void} [onCrate]
 */
export async function compile(build, onCrate) {
  // Only our own crate uses relaxed SIMD, so the relaxed builds share the others' libraries.
  const env = cargoEnv(hasThreads(build) ? 'simd-threads' : 'simd');
  const args = [
    'rustc',
    packageOf(build),
    '--lib',
    '--crate-type=cdylib',
    '--release',
    '--target',
    WASM_TARGET,
  ];
  const rustc = ['--', `-Ctarget-feature=${FEATURES[plainOf(build)]}`];
  if (hasThreads(build)) {
    args.push('-Zbuild-std=panic_abort,std');
    rustc.push(...SHARED_MEMORY.map((flag) => `-Clink-arg=${flag}`));
  }
  const files = await cargo(args, rustc, { env, onCrate });
  return files.find((file) => file.endsWith('.wasm')) ?? fail('Cargo reported no wasm module.');
}

/** About how many libraries a build compiles before its own crate. @param {string} build */
export function librariesOf(build) {
  const tree = [
    'tree',
    packageOf(build),
    '--target',
    WASM_TARGET,
    '--edges=normal,build',
    '--prefix=none',
    '--no-dedupe',
  ];
  const standard = hasThreads(build) ? 12 : 0;
  return new Set(output('cargo', tree)?.split('\n')).size - 1 + standard;
}

/** Resolves to the path of tools/bindgen's program. It is not needed until a module's own crate has had its one core. */
export async function compileBindgen() {
  const env = { CARGO_TARGET_DIR: fromRoot('target/tool') };
  const [program] = await cargo(['build', '--package=sdae-bindgen', '--profile=tool'], [], {
    env,
    canWait: true,
  });
  return program;
}
