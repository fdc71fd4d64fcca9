// `npm test` runs every step; `npm test -- lint types` runs those named. Steps after `build` use its output.
import { readdirSync } from 'node:fs';
import { chromium, findChromium } from './browsers.js';
import { buildSite } from './build.js';
import { BUILDS, cargoEnv } from './cargo.js';
import { writeTypes } from './package.js';
import { installComponent, installPackages, WASM_TARGET } from './setup.js';
import { fromRoot, run, runPackage } from './shell.js';
import { runSteps } from './steps.js';
import { testWasm } from './wasm-test.js';

/** Each Rust release brings new lints, which must not fail a user's run. CI sets DENY_WARNINGS. */
const LINT_LEVEL = process.env.DENY_WARNINGS ? '--deny=warnings' : '--cap-lints=warn';

/** @param {string} folder */
function testInNode(folder) {
  const files = readdirSync(fromRoot(folder)).filter((name) => name.endsWith('.test.js'));
  run(process.execPath, ['--test', '--test-reporter=spec', ...files.map((name) => `${folder}/${name}`)]);
}

await runSteps({
  fmt() {
    installComponent('rustfmt', 'fmt');
    run('cargo', ['fmt', '--all', '--check']);
  },
  clippy() {
    installComponent('clippy', 'clippy');
    const flags = ['--all-targets', '--', LINT_LEVEL];
    run('cargo', ['clippy', '--workspace', ...flags]);
    for (const build of BUILDS) run('cargo', ['clippy', '--target', WASM_TARGET, ...flags], cargoEnv(build));
  },
  doc: () => run('cargo', ['doc', '--no-deps'], { RUSTDOCFLAGS: LINT_LEVEL }),
  build: buildSite,
  lint: () => runPackage('@biomejs/biome/bin/biome', ['check', '--error-on-warnings']),
  types() {
    // The benchmark is checked against its peers' types.
    installPackages(fromRoot('benches'));
    for (const project of ['tsconfig.json', 'tsconfig.node.json', 'js/api', 'benches'])
      runPackage('typescript/bin/tsc', ['-p', project]);
  },
  native: () => run('cargo', ['test']),
  wasm: () => testWasm('--chrome', chromium()),
  node: () => testInNode('tests/node'),
  package() {
    findChromium();
    writeTypes();
    testInNode('tests/package');
  },
  browser() {
    findChromium();
    runPackage('@playwright/test/cli.js', ['test']);
  },
});
