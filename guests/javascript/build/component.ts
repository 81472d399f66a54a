/** Bundles the runner, and snapshots QuickJS after it has been evaluated. */

import { fileURLToPath } from 'node:url';
import { componentize } from 'componentize-qjs';
import { build } from 'esbuild';
import { extendEngine } from './engine.ts';

const inProject = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export async function buildComponent(): Promise<Buffer> {
  const { outputFiles } = await build({
    absWorkingDir: inProject(''),
    entryPoints: ['src/main.ts'],
    bundle: true,
    format: 'esm',
    // The browser builds of packages count on globals that are only being defined here.
    platform: 'neutral',
    mainFields: ['module', 'main'],
    // node-inspect-extracted reads it while it loads. `globals.ts` takes it away again.
    banner: { js: 'globalThis.Atomics = {};' },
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
