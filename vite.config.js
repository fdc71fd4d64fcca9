import { defineConfig } from 'vite';
import { ISOLATION } from './js/cli/serve.js';
import { assetFileNames, securityPolicy, serviceWorker, zipWasm } from './scripts/site-plugins.js';

export default defineConfig({
  root: 'www',
  // Relative addresses let the site live under any path.
  base: './',
  assetsInclude: ['**/*.gz', '**/*.safetensors'],
  plugins: [securityPolicy(), zipWasm(), serviceWorker()],
  server: { headers: ISOLATION },
  worker: {
    format: 'es',
    rolldownOptions: { output: { assetFileNames } },
  },
  build: { outDir: '../dist', emptyOutDir: true, assetsInlineLimit: 0 },
});
