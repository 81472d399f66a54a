import { expect, test } from 'vitest';
import { run } from './scripted-host.ts';

test('every form of import and export', () => {
  const files = {
    'a.js':
      "export default function () { return 'd'; }\nexport const x = 1, { y, z: [w] } = { y: 2, z: [3] };\nconst v = 4; export { v as 'a b', v }",
    'b.js': "export * from './a.js'; export * as all from './a.js'; export { default as d, x as first } from './a.js'",
    'c.js': 'export default class extends Array {}\nexport {};',
    'd.js': '#!/usr/bin/env node\nexport default { n: 5 }',
    'e.js': "import { x } from './a.js'; export { x as default }",
    'f.js': 'export default async function named() {}\nexport const own = named.name',
  };
  const source = `import d, { x, /* y, */ w as three, 'a b' as four } from './a.js'
    import * as b from "./b.js"
    import C from './c.js'; import five from './d'; import e from './e.js'; import f, { own } from './f.js'
    export const tool = () => [d(), x, three, four, Object.keys(b).sort(), b.all.y, new C().length, five.n, e, f.name, own]`;
  const names = ['a b', 'all', 'd', 'first', 'v', 'w', 'x', 'y'];
  expect(run(source, { files }).ok).toEqual(['d', 1, 3, 4, names, 2, 0, 5, 1, 'named', 'named']);
});

test('text that only looks like module syntax is left alone', () => {
  const source =
    "// import a from 'a'\nexport const tool = () => [`\nexport {}\nimport b from 'b'`, /import('c')/.source, { import: 1 }.import];";
  expect(run(source).ok).toEqual(["\nexport {}\nimport b from 'b'", "import('c')", 1]);
});

test('bindings are live and read-only', () => {
  const files = { 'count.js': 'export let n = 0; export function add() { n++; }' };
  const source =
    "import { n, add } from './count.js'; export function tool() { add(); try { n = 9; } catch (e) { return [n, e.name]; } }";
  expect(run(source, { files }).ok).toEqual([1, 'TypeError']);
});

test('modules run once, dependencies first, through cycles and top-level await', () => {
  const files = {
    'a.js': "import { hoisted } from './implementation.js'; import './b.js'; console.log('a', hoisted());",
    'b.js': "await new Promise((done) => setTimeout(done, 1)); console.log('b');",
  };
  const source =
    "console.log('entry'); import './a.js'; import './b.js'; export function hoisted() { return 1; } export function tool() {}";
  expect(run(source, { files }).logs).toEqual(['b', 'a 1', 'entry']);
});

test('dynamic imports, JSON and import.meta', () => {
  const files = {
    'lib/index.js':
      "export { default as data } from '../data.json' with { type: 'json' }; export const at = import.meta.url;",
    'data.json': '{"a": 1}',
  };
  const source =
    "export async function tool() { const name = 'lib'; return [await import(`./${name}`), await import('./no.js').catch(() => 'missing')]; }";
  expect(run(source, { files }).ok).toEqual([{ data: { a: 1 }, at: 'file:///tool/lib/index.js' }, 'missing']);
});

test('a library skill is imported by name or by path', () => {
  const files = {
    '/libraries/my-lib/implementation.js': "export { n } from './n.js';",
    '/libraries/my-lib/n.js': 'export const n = 7;',
  };
  const source = `import { n } from 'my_lib'; import { n as m } from 'my-lib/n.js'; import { n as k } from '/libraries/my-lib/n.js';
    export const tool = () => [n, m, k];`;
  expect(run(source, { files, job: { paths: ['/libraries/my-lib', '/libraries'] } }).ok).toEqual([7, 7, 7]);
});

test.each([
  ["import _ from 'lodash'", 'Cannot import lodash: the sandbox has no npm packages'],
  ["import { exec } from 'node:child_process'", 'Cannot import node:child_process'],
  ["import { watch } from 'node:fs'", 'node:fs has no export named watch'],
  ["import { b } from './a.js'", './a.js has no export named b. It exports a.'],
  ["import './missing.js'", 'there is no file missing.js'],
  ["import '../scratch/a.js'", 'outside the tool'],
  ["import data from './bad.json'", 'bad.json is not JSON'],
])('%s is explained at its line', (statement, message) => {
  const { error } = run(`\n${statement}`, { files: { 'a.js': 'export const a = 1;', 'bad.json': '{' } });
  expect(error).toMatchObject({ code: 'EXECUTION_FAILED', file: 'implementation.js', line: 2 });
  expect(error?.message).toContain(message);
});

test.each(['./part.ts', './part.js', './part', './folder'])('%s finds a TypeScript file', (specifier) => {
  const files = { 'part.ts': 'export const size = 3;', 'folder/index.ts': "export * from '../part.js';" };
  const source = `import { size } from '${specifier}'; export const tool = () => size;`;
  expect(run(source, { files, job: { entry: 'implementation.ts' } }).ok).toBe(3);
});

test.each([
  ['cheerio', 'no npm packages'],
  ['@scope/name/deep.js', 'no npm packages'],
  ['node:child_process', "that module of Node's"],
  ['https', "that module of Node's"],
])('importing %s says why it cannot be', (specifier, reason) => {
  expect(run(`import it from '${specifier}';`).error?.message).toContain(reason);
});
