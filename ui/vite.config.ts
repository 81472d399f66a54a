import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [svelte()],
  build: {
    // The WebKitGTK of the oldest distributions that Tauri 2 runs on.
    target: ['es2022', 'safari16'],
    // The content security policy allows no font from a data: address. The icon must be one, or a browser
    // fetches it again each time that the address changes.
    assetsInlineLimit: (path) => path.endsWith('.svg'),
    reportCompressedSize: false,
  },
  test: {
    fileParallelism: false,
    projects: [
      { extends: true, test: { name: 'unit', include: ['src/**/*.test.ts'] } },
      {
        test: {
          name: 'browser',
          include: ['tests/**/*.test.ts'],
          testTimeout: 120_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 45_000 } },
        },
      },
    ],
  },
});
