// `npm run test:browsers`: trains and draws in three browser engines. Steps can be named, as for `npm test`.
import { firefox, webkit } from './browsers.js';
import { buildSite } from './build.js';
import { run } from './shell.js';
import { runSteps } from './steps.js';
import { testWasm } from './wasm-test.js';

const pageTest = ['--test-reporter=spec', 'tests/cross-browser/page.js'];

await runSteps({
  build: buildSite,
  chromium: () => run(process.execPath, [...pageTest, 'chromium']),
  firefox: () => run(process.execPath, [...pageTest, 'firefox']),
  webkit() {
    webkit();
    run('xvfb-run', [
      '--auto-servernum',
      '--server-args=-screen 0 1400x1200x24',
      process.execPath,
      ...pageTest,
      'webkit',
    ]);
  },
  'wasm-firefox': () => testWasm('--firefox', firefox()),
});
