import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { base64, resultOf, runBody } from './scripted-host.ts';

const reply = {
  status: 201,
  reason: 'Created',
  url: 'https://b.test/',
  headers: [
    ['X-A', '1'],
    ['x-a', '2'],
  ],
  body: base64('{"é": 1}'),
};
const online = { answers: { http: () => ({ ok: reply }) } };

test('fetch sends a request and reads the response', () => {
  const body = `const init = { method: 'post', headers: { Authorization: 'x', Host: 'y' }, body: new URLSearchParams({ q: 'a b' }) };
    const r = await fetch(new Request('https://a.test', init), { redirect: 'manual' });
    return [r.ok, r.status, r.statusText, r.redirected, r.headers.get('X-a'), await r.clone().json(), (await r.bytes()).length, await r.text().catch(String)]`;
  const { ok, requests } = runBody(body, online);
  expect(ok).toEqual([true, 201, 'Created', true, '1, 2', { é: 1 }, 9, 'TypeError: The body has already been read.']);
  expect(requests).toEqual([
    {
      op: 'http',
      method: 'POST',
      url: 'https://a.test/',
      headers: [
        ['authorization', 'x'],
        ['content-type', 'application/x-www-form-urlencoded;charset=UTF-8'],
      ],
      body: base64('q=a+b'),
      timeout_s: null,
      follow_redirects: false,
    },
  ]);
});

test("a failed fetch is a TypeError, and has the host's code if unhandled", () => {
  const script = { answers: { http: () => ({ error: { code: 'BACKEND_CONNECTION_FAILED', message: 'down' } }) } };
  expect(resultOf("return fetch('https://a.test').catch(String)", script)).toBe('TypeError: fetch failed: down');
  expect(runBody("await fetch('https://a.test')", script).error).toMatchObject({
    code: 'BACKEND_CONNECTION_FAILED',
    raised: false,
  });
});

test('a signal stops a fetch, or gives the host its timeout', () => {
  const aborted = runBody(
    "const c = new AbortController(); c.abort(); return fetch('https://a.test', c).catch((e) => e.name)",
    online,
  );
  expect(aborted).toMatchObject({ ok: 'AbortError', requests: [] });
  const { requests } = runBody("await fetch('https://a.test', { signal: AbortSignal.timeout(90_000) })", online);
  expect(requests[0]?.timeout_s).toBeCloseTo(90, -1);
});

test('timers fire in order after promise jobs, and the host does the waiting', () => {
  const body = `const order = []; const note = (name) => () => order.push(name);
    setTimeout(note('late'), 50_000); setTimeout(note('zero')); clearTimeout(+setTimeout(note('never')));
    queueMicrotask(note('micro')); setTimeout(note('after the end'), 99_000);
    const tick = setInterval(() => order.push('tick') > 3 && clearInterval(tick), 10_000);
    await new Promise((done) => setTimeout(done, 60_000)); return order`;
  const { ok, requests } = runBody(body);
  expect(ok).toEqual(['micro', 'zero', 'tick', 'tick', 'late']);
  const sleeps = requests.filter(({ op }) => op === 'sleep');
  expect(sleeps.reduce((sum, { seconds }) => sum + (seconds as number), 0)).toBeCloseTo(60, -1);
});

test('async generators and promise combinators work', () => {
  const body =
    'async function* g() { yield 1; yield await 2; } return Promise.all([Array.fromAsync(g()), Promise.any([Promise.reject(), 3])])';
  expect(resultOf(body)).toEqual([[1, 2], 3]);
});

test('console formats as Node does', () => {
  const body =
    "console.log('%s is %d%%', 'a', 5, { b: new Map([[1, [2]]]) }); console.group('g'); console.error(new RangeError('r'));";
  expect(runBody(body).logs).toEqual([
    'a is 5% { b: Map(1) { 1 => [ 2 ] } }',
    'g',
    '  RangeError: r\n      at tool (implementation.js:1)',
  ]);
});

test.each([
  "new URL('../c?x=1 2#h', 'https://u:p@bücher.test:443/a/b/').href",
  "(() => { const u = new URL('http://a.test'); u.searchParams.append('é', '&'); return [u.href, URL.canParse('no')]; })()",
  "[...new TextEncoder().encode('é😀\\ud800')]",
  'new TextDecoder().decode(new Uint8Array([0xef, 0xbb, 0xbf, 0xc3, 0xa9, 0xff]))',
  '(() => { const d = new TextDecoder(); return d.decode(Uint8Array.of(0xc3), { stream: true }) + d.decode(Uint8Array.of(0xa9)); })()',
  "new TextDecoder('utf-16le').decode(Uint8Array.of(0xe9, 0))",
  "[btoa('é'), atob('6Q=='), Buffer.from('é').toString('base64'), Buffer.from('c3a9', 'hex').toString()]",
  "[Buffer.from('??>>').toString('base64url'), Buffer.from('Pz8-Pg', 'base64url').toString()]",
  '(() => { const a = { m: new Map([[1, new Date(5)]]) }; a.a = a; const b = structuredClone(a); return [b !== a, b.a === b, +b.m.get(1)]; })()',
])('%s is what Node gives', (expression) => {
  expect(resultOf(`return ${expression}`)).toEqual((0, eval)(expression));
});

test('randomness differs between instances, and follows the seed', () => {
  const body = 'return [Math.random(), Math.random(), crypto.randomUUID(), crypto.randomUUID()]';
  const fixed = { answers: { random: () => ({ ok: base64('0123456789abcdef'.repeat(2)) }) } };
  const values = resultOf(body, fixed) as unknown[];
  expect(resultOf(body, fixed)).toEqual(values);
  expect(new Set([values, resultOf(body), resultOf(body)].flat()).size).toBe(12);
  expect(values[2]).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});

test('Math.random is even, and asks the host once', () => {
  const { ok, requests } = runBody(
    'const bins = [0, 0, 0, 0]; for (let i = 0; i < 8000; i++) bins[Math.floor(Math.random() * 4)]++; return bins',
  );
  expect((ok as number[]).map((count) => Math.abs(count - 2000) < 300)).toEqual([true, true, true, true]);
  expect(requests).toEqual([{ op: 'random' }]);
});

test('getRandomValues fills the whole array, and digest hashes', () => {
  const body = `const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode('a'));
    return [new Set(crypto.getRandomValues(new BigUint64Array(21))).size, Buffer.from(digest).toString('hex')]`;
  expect(resultOf(body)).toEqual([21, createHash('sha256').update('a').digest('hex')]);
});
