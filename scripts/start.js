// `npm start`: sets up, builds and serves the page.
import { fromRoot, main, runAside } from './shell.js';
import { buildFirst, buildRest } from './stages.js';

/** @param {string[]} flags */
const bundle = (...flags) =>
  runAside(process.execPath, [
    fromRoot('node_modules/vite/bin/vite.js'),
    'build',
    '--logLevel=warn',
    ...flags,
  ]);

await main(async () => {
  const rest = await buildFirst();
  await bundle();
  // Imported late, because its packages may only just have been installed.
  const { serve } = await import('../js/cli/serve.js');
  const { url } = await serve({ root: fromRoot('dist') });
  console.log(`Autoencoder Lab is at ${url} (Ctrl+C stops it)`);
  // A page that is open still needs the files that it was served with.
  await buildRest(rest, () => bundle('--no-emptyOutDir'));
});
