import { defineConfig } from 'vite';

export default defineConfig({
  root: 'www',
  // Relative addresses let the site live under any path.
  base: './',
  assetsInclude: ['**/*.gz', '**/*.safetensors'],
  worker: { format: 'es' },
  build: { outDir: '../dist', emptyOutDir: true, assetsInlineLimit: 0 },
});
