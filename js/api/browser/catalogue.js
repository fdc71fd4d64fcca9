// Lists the package's files for the page, in a worker: `vite dev` bundles a dependency's other modules
// into another folder, where a glob finds nothing.

/** @typedef {{ urls: Record<string, string>, presets: Record<string, string> }} Catalogue both by file name */

const urls = import.meta.glob(
  ['../../../dist/assets/*.idx-*.gz', '../../../dist/assets/reader-????????.safetensors'],
  { query: '?url', import: 'default', eager: true, exhaustive: true },
);
const presets = import.meta.glob('../../../www/presets/*.json', {
  query: '?raw',
  import: 'default',
  eager: true,
  exhaustive: true,
});

/** @param {Record<string, unknown>} byPath */
const byName = (byPath) =>
  Object.fromEntries(Object.entries(byPath).map(([path, value]) => [path.split('/').at(-1), value]));

postMessage({ urls: byName(urls), presets: byName(presets) });
