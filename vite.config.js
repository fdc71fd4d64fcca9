import { defineConfig } from 'vite';
import { assetFileNames, securityPolicy, serviceWorker, zipWasm } from './scripts/site-plugins.js';

export default defineConfig({
  root: 'www',
  // Relative addresses let the site live under any path.
  base: './',
  assetsInclude: ['**/*.gz', '**/*.safetensors'],
  plugins: [securityPolicy(), zipWasm(), serviceWorker()],
  server: {
    // Cross-origin isolation, which threads need.
    headers: { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' },
  },
  worker: {
    format: 'es',
    rolldownOptions: { output: { assetFileNames } },
  },
  build: { outDir: '../dist', emptyOutDir: true, assetsInlineLimit: 0 },
});
