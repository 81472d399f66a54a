/** Bundles the runner, and snapshots QuickJS after it has been evaluated. */

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { componentize } from 'componentize-qjs';
import { build, type Plugin } from 'esbuild';
import { extendEngine } from './engine.ts';

const inProject = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** object-inspect reaches for Node's `util` everywhere but in browsers. */
const withoutNodeUtil: Plugin = {
  name: 'without-node-util',
  setup: (bundler) => bundler.onLoad({ filter: /util\.inspect\.js$/ }, () => ({ contents: '' })),
};

/** headers-polyfill sorts names with `localeCompare`, which asks the host. The standard sorts them by their bytes. */
const headersInByteOrder: Plugin = {
  name: 'headers-in-byte-order',
  setup: (bundler) =>
    bundler.onLoad({ filter: /headers-polyfill/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace('a.localeCompare(b)', 'a < b ? -1 : 1'),
    })),
};

export async function buildComponent(): Promise<Buffer> {
  const { outputFiles } = await build({
    absWorkingDir: inProject(''),
    entryPoints: ['src/main.ts'],
    bundle: true,
    format: 'esm',
    // The browser builds of packages count on globals that are only being defined here.
    platform: 'neutral',
    mainFields: ['module', 'main'],
    plugins: [withoutNodeUtil, headersInByteOrder],
    target: 'es2023',
    // QuickJS keeps the text of every function in memory.
    minifyWhitespace: true,
    keepNames: true,
    write: false,
  });
  const jsSource = outputFiles.map(({ text }) => text).join('');
  const { component } = await componentize({ witPath: inProject('../guest.wit'), jsSource, sync: true });
  return extendEngine(component);
}
