// `npm test` runs every step; `npm test -- lint types` runs those named. Steps after `build` use its output.
import { readdirSync } from 'node:fs';
import { chromium, findChromium } from './browsers.js';
import { buildSite } from './build.js';
import { installComponent, installPackages, WASM_TARGET } from './setup.js';
import { fromRoot, run, runPackage } from './shell.js';
import { runSteps } from './steps.js';
import { BUILDS, cargoEnv } from './wasm.js';
import { testWasm } from './wasm-test.js';

await runSteps({
  fmt() {
    installComponent('rustfmt', 'fmt');
    run('cargo', ['fmt', '--check']);
  },
  clippy() {
    installComponent('clippy', 'clippy');
    const strictly = ['--all-targets', '--', '-D', 'warnings'];
    run('cargo', ['clippy', ...strictly]);
    for (const build of BUILDS)
      run('cargo', ['clippy', '--target', WASM_TARGET, ...strictly], cargoEnv(build));
  },
  build: buildSite,
  lint: () => runPackage('@biomejs/biome/bin/biome', ['check', '--error-on-warnings']),
  types() {
    // The benchmark is checked against its peers' types.
    installPackages(fromRoot('benches'));
    for (const project of ['tsconfig.json', 'tsconfig.node.json', 'benches'])
      runPackage('typescript/bin/tsc', ['-p', project]);
  },
  native: () => run('cargo', ['test']),
  wasm: () => testWasm('--chrome', chromium()),
  node() {
    const files = readdirSync(fromRoot('tests/node')).filter((name) => name.endsWith('.test.js'));
    run(process.execPath, ['--test', '--test-reporter=spec', ...files.map((name) => `tests/node/${name}`)]);
  },
  browser() {
    findChromium();
    runPackage('@playwright/test/cli.js', ['test']);
  },
});
