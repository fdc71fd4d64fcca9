// `npm start`: sets up, builds and serves the page.
import { buildSite } from './build.js';
import { fromRoot, main } from './shell.js';

await main(async () => {
  buildSite();
  // Imported late, because its packages may only just have been installed.
  const { serve } = await import('../js/cli/serve.js');
  const { url } = await serve({ root: fromRoot('dist') });
  console.log(`Autoencoder Lab is at ${url} (Ctrl+C stops it)`);
});
