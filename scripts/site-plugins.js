// What the Vite build adds so that the site suits any static host. See docs/hosting.md.
import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { build, normalizePath } from 'vite';
import { POLICY } from '../www/hosting/policy.js';
import { fromRoot } from './shell.js';

/** @import { Plugin, Rolldown } from 'vite' */

/** @param {string} path */
const source = (path) => normalizePath(fromRoot('www', path));
/** @param {Rolldown.OutputAsset | Rolldown.OutputChunk} file */
const contentOf = (file) => Buffer.from(file.type === 'asset' ? file.source : file.code);

/** @returns {Plugin} */
export const securityPolicy = () => ({
  name: 'security-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace(
      /<meta charset.*/,
      `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
    ),
});

/** Names a wasm file after its build, so that an update can tell which one replaces which.
 * @param {Rolldown.PreRenderedAsset} asset */
export function assetFileNames({ originalFileNames: [path = ''] }) {
  const build = path.match(/([\w-]+)\/\w+\.wasm$/)?.[1];
  return `assets/${build ? `sdae-${build}` : '[name]'}-[hash][extname]`;
}

/** @returns {Plugin} */
export const zipWasm = () => ({
  name: 'zip-wasm',
  enforce: 'post',
  generateBundle(_, bundle) {
    for (const [path, file] of Object.entries(bundle).filter(([path]) => path.endsWith('.wasm'))) {
      this.emitFile({
        type: 'asset',
        fileName: `${path}.gz`,
        source: gzipSync(contentOf(file), { level: 9 }),
      });
      delete bundle[path];
    }
  },
});

/** A host may have the browser unzip a .gz file. @param {Rolldown.OutputAsset | Rolldown.OutputChunk} file */
function hashesOf(file) {
  const content = contentOf(file);
  const forms = file.fileName.endsWith('.gz') ? [content, gunzipSync(content)] : [content];
  return forms.map((form) => createHash('sha256').update(form).digest('base64'));
}

/** Writes sw.js, with a description of the finished site inside it. @returns {Plugin} */
export const serviceWorker = () => ({
  name: 'service-worker',
  async writeBundle({ dir }, { 'index.html': page, ...rest }) {
    const files = Object.values(rest);
    const site = {
      html: contentOf(page).toString(),
      hashes: Object.fromEntries(files.map((file) => [file.fileName, hashesOf(file)])),
      // Vite hands over a worker's bundle as assets.
      workerScripts: files.flatMap(({ type, fileName }) =>
        type === 'asset' && fileName.endsWith('.js') ? fileName : [],
      ),
    };
    await build({
      configFile: false,
      logLevel: 'warn',
      define: { SITE: JSON.stringify(site) },
      build: {
        outDir: dir,
        emptyOutDir: false,
        rolldownOptions: {
          input: source('hosting/service-worker.js'),
          output: { format: 'iife', entryFileNames: 'sw.js' },
        },
      },
    });
  },
});
