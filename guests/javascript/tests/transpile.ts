/** Builds the real component once, and turns it into modules that Node can instantiate. Its data goes beside them. */

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { transpileBytes } from '@bytecodealliance/jco-transpile';
import { buildComponent } from '../build/component.ts';
import { writeData } from '../build/data/write.ts';

export default async function setup(): Promise<() => void> {
  const options = { name: 'guest', instantiation: 'sync', wasiShim: false, emitTypescriptDeclarations: false } as const;
  const { files } = await transpileBytes(await buildComponent(), options);
  const folder = mkdtempSync(join(tmpdir(), 'toolcrib-guest-'));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name.replace(/\.js$/, '.mjs')), bytes);
  await writeData(join(folder, 'javascript'));
  process.env.TRANSPILED_GUEST = folder;
  return () => rmSync(folder, { recursive: true });
}
