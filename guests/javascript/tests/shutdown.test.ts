import { expect, test } from 'vitest';
import { runBody } from './scripted-host.ts';

function ending(body: string) {
  const { ok, error, requests } = runBody(`${body}; return 1`);
  const of = (wanted: string) => requests.filter(({ op }) => op === wanted);
  return {
    outcome: error?.code ?? ok,
    written: of('fs_write').map(({ path }) => path),
    warnings: of('warn').map(({ message }) => message),
  };
}

test.each([
  "fs.promises.writeFile('a', 'x')",
  "fs.promises.mkdir('b').then(() => fs.promises.writeFile('a', 'x'))",
  "setImmediate(() => fs.writeFileSync('a', 'x'))",
  "setTimeout(() => setTimeout(() => fs.writeFileSync('a', 'x'), 100), 100)",
])('a write that nothing waits for lands: %s', (body) => {
  expect(ending(body)).toEqual({ outcome: 1, written: ['/scratch/a'], warnings: [] });
});

test.each([
  "fs.promises.writeFile('/denied/a', 'x')",
  "fs.promises.writeFile('/denied/a', 'x').then(() => 1).finally(() => 2)",
  "setTimeout(() => fs.writeFileSync('/denied/a', 'x'), 10)",
  "setTimeout(() => fs.promises.writeFile('/denied/a', 'x'), 10)",
])('a failure that nothing handles fails the call: %s', (body) => {
  expect(ending(body).outcome).toBe('PERMISSION_DENIED');
});

test.each([
  "await fs.promises.readFile('no').catch(() => null)",
  "try { await fs.promises.readFile('no').finally(() => 1) } catch {}",
  'const late = Promise.reject(1); await new Promise((done) => setTimeout(done, 5)); await late.catch(() => null)',
  'await Promise.race([1, new Promise((_, reject) => setTimeout(reject, 5))])',
  'await Promise.all([Promise.reject(1), Promise.reject(2)]).catch(() => null)',
  'try { for await (const _ of (async function* () { throw 1; })()); } catch {}',
  'try { for await (const _ of [Promise.reject(1)]); } catch {}',
  'try { await (async function* () {})().return(Promise.reject(1)); } catch {}',
  "await import('./missing.js').catch(() => null)",
  'for (let count = 0; count < 20_000; count++) try { await Promise.reject(new Error()); } catch {}',
  "await Promise.allSettled([fs.promises.stat('no')])",
  "await fs.promises.writeFile('/scratch', '', { flag: 'wx' }).catch(() => null)",
  "await fs.promises.writeFile('b/a', '').catch(() => fs.mkdirSync('b')); await fs.promises.writeFile('b/a', '')",
  'setInterval(() => 1, 10); setTimeout(() => 1, 60_000).unref(); AbortSignal.timeout(60_000)',
])('what was handled, or need not end, passes in silence: %s', (body) => {
  expect(ending(body)).toMatchObject({ outcome: 1, warnings: [] });
});

test.each([
  "[1].forEach(async () => { await 0; throw new RangeError('lost'); })",
  "Promise.resolve().then(() => { throw new RangeError('lost'); }).finally(() => 1)",
  "new Promise((_, reject) => setTimeout(reject, 10, new RangeError('lost')))",
])('a rejection that nothing handles is the error: %s', (body) => {
  expect(runBody(`\n${body}; return 1`).error).toMatchObject({ message: 'RangeError: lost', line: 2 });
});

test('a failed write that the tool catches is a warning', () => {
  const { warnings } = ending("await fs.promises.writeFile('no/a', 'x').catch(() => null)");
  expect(warnings).toEqual([expect.stringContaining('/scratch/no/a')]);
});

test.each([
  "setTimeout(() => fs.writeFileSync('a', 'x'), 60_000)",
  'const again = () => setTimeout(again, 300); again()',
])('a timer that is not waited for is a warning: %s', (body) => {
  expect(ending(body)).toEqual({ outcome: 1, written: [], warnings: [expect.stringContaining('timers')] });
});
