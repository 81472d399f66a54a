import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import type { Script } from './scripted-host.ts';

const WORKER = `const { parentPort, workerData: { from, source, script } } = require('node:worker_threads');
  import('tsx/esm/api').then(({ tsImport }) => tsImport('./scripted-host.ts', from))
    .then(({ run }) => parentPort.postMessage(run(source, script)));`;

/** The guest's stack must run out before the native one, as it does in the real host. Only a worker's can be that deep. */
async function runWithDeepStack(source: string, script?: Script): Promise<unknown> {
  const workerData = { from: import.meta.url, source, script };
  const worker = new Worker(WORKER, { eval: true, workerData, execArgv: [], resourceLimits: { stackSizeMb: 32 } });
  const [outcome] = (await once(worker, 'message')) as unknown[];
  await worker.terminate();
  return outcome;
}

test.each([
  '() => tool() + 1',
  '() => ({ get a() { return this.a; } }).a',
  '() => [1].map(tool)',
  'async () => { await tool(); }',
])('endless recursion is an error with a line: %s', async (tool) => {
  const error = { code: 'EXECUTION_FAILED', message: 'The tool recursed too deeply.', line: 2 };
  expect(await runWithDeepStack(`\nexport const tool = ${tool}`)).toMatchObject({ error });
});

test('recursion can go 3,000 calls deep, and its failure can be caught', async () => {
  const source =
    'const f = (n) => n && 1 + f(n - 1); export function tool() { try { f(1e6); } catch { return f(3000); } }';
  expect(await runWithDeepStack(source)).toMatchObject({ ok: 3000 });
});

test('a test that recurses fails alone', async () => {
  const files = { 'tests.js': "test('a', function f() { f(); }); test('b', () => {});" };
  const outcome = await runWithDeepStack('', { files, job: { mode: 'tests', files: ['tests.js'] } });
  expect(outcome).toMatchObject({ ok: [{ status: 'failed' }, { status: 'passed' }] });
});

test('a caught failure of async recursion leaves no unhandled rejection', async () => {
  const source = 'const deep = async () => { await deep(); }; export const tool = () => deep().catch(() => 1);';
  expect(await runWithDeepStack(source)).toMatchObject({ ok: 1 });
});
