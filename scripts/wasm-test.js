import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILDS, cargoEnv } from './cargo.js';
import { installBindgenTool, installTool } from './setup.js';
import { run } from './shell.js';

const WASM_PACK_VERSION = '0.14.0';
const TIMEOUT_SECONDS = '300';

/**
 * Runs tests/engine in a headless browser, once for each build.
 * @param {'--chrome' | '--firefox'} browserFlag
 * @param {import('./browsers.js').Browser} browser
 */
export function testWasm(browserFlag, { capabilities }) {
  installBindgenTool();
  installTool('wasm-pack', WASM_PACK_VERSION);
  for (const build of BUILDS) {
    const env = cargoEnv(build);
    const settings = join(env.CARGO_TARGET_DIR, `webdriver${browserFlag}.json`);
    mkdirSync(env.CARGO_TARGET_DIR, { recursive: true });
    writeFileSync(settings, JSON.stringify(capabilities));
    run('wasm-pack', ['test', '--headless', browserFlag, '--mode', 'no-install', '.', '--test', 'engine'], {
      ...env,
      WASM_BINDGEN_TEST_TIMEOUT: TIMEOUT_SECONDS,
      WASM_BINDGEN_TEST_WEBDRIVER_JSON: settings,
    });
  }
}
