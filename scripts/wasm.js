// Builds the engine into www/engine/wasm/<build>/. Usage: node scripts/wasm.js [simd] [relaxed]
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setUp, WASM_TARGET } from './setup.js';
import { fail, fromRoot, isEntry, main, output, run, runPackage } from './shell.js';

/**
 * What each build adds to Rust's default wasm features, as rustc and wasm-opt name it. Safari rejects a module
 * with any relaxed instruction, so wasm-opt is allowed no more than the compiler was.
 * @type {Record<string, { rustc: string, wasmOpt: string[] }>}
 */
const FEATURES = {
  simd: { rustc: '+simd128', wasmOpt: ['simd'] },
  relaxed: { rustc: '+simd128,+relaxed-simd', wasmOpt: ['simd', 'relaxed-simd'] },
};
const DEFAULT_FEATURES = [
  'bulk-memory',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
];
const OUTPUTS = ['sdae_bg.wasm', 'sdae.js', 'sdae.d.ts'];

export const BUILDS = Object.keys(FEATURES);

/** The environment in which cargo makes one build. @param {string} build */
export function cargoEnv(build) {
  const features =
    FEATURES[build] ?? fail(`There is no build "${build}". Choose from: ${BUILDS.join(', ')}.`);
  // Panic messages hold source paths, which would otherwise publish the builder's home folder.
  const folders = {
    cargo: process.env.CARGO_HOME ?? join(homedir(), '.cargo'),
    rust: output('rustc', ['--print', 'sysroot']),
  };
  const remaps = Object.entries(folders).map(([name, path]) => `--remap-path-prefix=${path}=${name}`);
  return {
    CARGO_TARGET_DIR: fromRoot('target', build),
    CARGO_ENCODED_RUSTFLAGS: [`-Ctarget-feature=${features.rustc}`, ...remaps].join('\x1f'),
  };
}

/** Sets up and builds. */
export function buildWasm(builds = BUILDS) {
  setUp();
  for (const build of builds) {
    const env = cargoEnv(build);
    run('cargo', ['build', '--lib', '--release', '--target', WASM_TARGET], env);
    bindAndOptimise(join(env.CARGO_TARGET_DIR, WASM_TARGET, 'release/sdae.wasm'), build);
  }
}

/** @param {string} compiled cargo's output @param {string} build */
function bindAndOptimise(compiled, build) {
  const folder = fromRoot('www/engine/wasm', build);
  const flags = [
    '-O3',
    ...[...DEFAULT_FEATURES, ...FEATURES[build].wasmOpt].map((name) => `--enable-${name}`),
  ];
  const stampFile = join(folder, 'inputs.sha256');
  const stamp = createHash('sha256').update(readFileSync(compiled)).update(flags.join()).digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;

  // Files are finished elsewhere and renamed into place, so that no reader meets half of one.
  mkdirSync(folder, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    run('wasm-bindgen', ['--target', 'web', '--out-dir', draft, compiled]);
    const module = join(draft, 'sdae_bg.wasm');
    runPackage('binaryen/bin/wasm-opt', [module, ...flags, '-o', module]);
    for (const file of OUTPUTS) renameSync(join(draft, file), join(folder, file));
    writeFileSync(stampFile, stamp);
  } finally {
    rmSync(draft, { recursive: true });
  }
}

if (isEntry(import.meta)) await main(() => buildWasm(process.argv[2] ? process.argv.slice(2) : BUILDS));
