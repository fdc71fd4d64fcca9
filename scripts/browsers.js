// Finds the system's browsers and their drivers, and installs Debian's when running as root.
import { join } from 'node:path';
import { installTool } from './setup.js';
import { fail, isProgram, isRoot, run, which } from './shell.js';

const GECKODRIVER_VERSION = '0.37.1';

/** Keeps Chromium off the network. As root it starts only without its sandbox. */
export const CHROMIUM_ARGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
  ...(isRoot ? ['--no-sandbox'] : []),
];

/** Where installers put an application. @param {string} onMac @param {string} onWindows */
function findApplication(onMac, onWindows) {
  const folders = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap(
    (name) => process.env[name] ?? [],
  );
  return [join('/Applications', onMac), ...folders.map((folder) => join(folder, onWindows))].find(isProgram);
}

/**
 * @param {() => string | undefined} find
 * @param {string[]} debianPackages
 * @param {string} advice
 */
function findOrInstall(find, debianPackages, advice) {
  if (!find() && isRoot && which('apt-get')) {
    console.error(`Installing Debian's ${debianPackages.join(' and ')}.`);
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-qqy', ...debianPackages], { DEBIAN_FRONTEND: 'noninteractive' });
  }
  return find() ?? fail(`${advice} (on Debian: \`sudo apt install ${debianPackages.join(' ')}\`).`);
}

/** The path of Chromium or Chrome. */
export function findChromium() {
  const chosen = process.env.CHROME_PATH;
  if (chosen) return isProgram(chosen) ? chosen : fail(`CHROME_PATH is not a program: ${chosen}`);
  return findOrInstall(
    () =>
      which('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome') ??
      findApplication(
        'Google Chrome.app/Contents/MacOS/Google Chrome',
        'Google/Chrome/Application/chrome.exe',
      ) ??
      findApplication('Chromium.app/Contents/MacOS/Chromium', 'Chromium/Application/chrome.exe'),
    ['chromium', 'chromium-driver'],
    'Chromium is missing: install it or Chrome, or set CHROME_PATH',
  );
}

/** @typedef {{ driver: string, capabilities: object }} Browser a WebDriver program, and what to ask it for */

/** @returns {Browser} */
export function chromium() {
  const options = { binary: findChromium(), args: ['--headless', ...CHROMIUM_ARGS] };
  const advice = "chromedriver is missing: put the one for your browser's version on PATH";
  const driver = findOrInstall(() => which('chromedriver'), ['chromium-driver'], advice);
  return { driver, capabilities: { 'goog:chromeOptions': options } };
}

/** @returns {Browser} */
export function firefox() {
  const binary = findOrInstall(
    () =>
      which('firefox-esr', 'firefox') ??
      findApplication('Firefox.app/Contents/MacOS/firefox', 'Mozilla Firefox/firefox.exe'),
    ['firefox-esr'],
    'Firefox is missing: install it',
  );
  installTool('geckodriver', GECKODRIVER_VERSION);
  return { driver: 'geckodriver', capabilities: { 'moz:firefoxOptions': { binary, args: ['-headless'] } } };
}

/** WebKitGTK has no headless mode, so its tests run under xvfb-run. @returns {Browser} */
export function webkit() {
  const driver = findOrInstall(
    () => which('xvfb-run') && which('WebKitWebDriver'),
    ['webkit2gtk-driver', 'xvfb', 'xauth'],
    'WebKit is tested on Linux only, with WebKitWebDriver and xvfb-run on PATH',
  );
  return { driver, capabilities: {} };
}
