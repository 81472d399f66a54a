import { createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { base64, resultOf, run, runBody, type Script } from './scripted-host.ts';

const serving = (body: string | number[], type = 'application/json'): Script => ({
  answers: {
    http: ({ url }) => ({
      ok: { status: 200, reason: 'OK', url, headers: [['content-type', type]], body: base64(body) },
    }),
    decode: ({ charset, data }) => ({
      ok: new TextDecoder(String(charset)).decode(Buffer.from(String(data), 'base64')),
    }),
  },
});

describe.each<[string, (json: string) => Script]>([
  ["toolcrib.call('other')", (json) => ({ answers: { call: () => `{"ok": {"result": ${json}}}` } })],
  ["toolcrib.isolated('', 'other')", (json) => ({ answers: { isolated: () => `{"ok": ${json}}` } })],
  ["toolcrib.state.get('id')", (json) => ({ answers: { state_get: () => `{"ok": {"value": ${json}}}` } })],
  ["toolcrib.http.get('https://api.test/').json()", (json) => serving(json)],
  [
    "toolcrib.websocket.connect('wss://api.test/').receiveJson()",
    (json) => ({ answers: { ws_receive: () => ({ ok: { text: json } }) } }),
  ],
])('%s', (expression, giving) => {
  test.each(['9007199254740993', '{"ids": ["\\"", -1234567890123456789]}'])('refuses %s', (json) => {
    expect(runBody(`return ${expression};`, giving(json)).error).toMatchObject({ code: 'OUT_OF_RANGE', line: 1 });
  });

  test('takes long digits that lose nothing', () => {
    const json = '[9007199254740991, 1000000000000000000, 0.12345678901234567891, "\\" 1234567890123456789"]';
    expect(resultOf(`return ${expression};`, giving(json))).toEqual(JSON.parse(json));
  });
});

describe.each([
  "toolcrib.http.get('https://api.test/').text",
  "(await fetch('https://api.test/')).text()",
  "(await fetch('https://api.test/')).clone().text()",
])('%s', (expression) => {
  test.each<[string, number[], string]>([
    ['text/plain', [0xc3, 0xa9], 'é'],
    ['text/plain; charset=ISO-8859-1', [0xe9], 'é'],
    ['text/html;charset="Shift_JIS"', [0x93, 0xfa], '日'],
    ['text/plain; charset=utf-16le', [0xe9, 0], 'é'],
    ['text/plain; charset=ISO-8859-1', [0xef, 0xbb, 0xbf, 0xc3, 0xa9], 'é'],
    ['text/plain; charset=binary', [0x41], 'A'],
  ])('decodes %s %j', (type, bytes, text) => {
    expect(resultOf(`return ${expression};`, serving(bytes, type))).toBe(text);
  });

  test('refuses an unknown charset', () => {
    const { error } = runBody(`return ${expression};`, serving([0xe9], 'text/plain; charset=ebcdic'));
    expect(error).toMatchObject({ code: 'DATA_FORMAT_ERROR' });
  });
});

describe('a secret', () => {
  const signing = (expression: string, secret: string) =>
    run(
      `import * as node from 'node:crypto';
      const bytes = (text) => new TextEncoder().encode(text);
      const key = (text) => crypto.subtle.importKey('raw', bytes(text), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
      export const tool = async ({ secret }) => ${expression};`,
      { job: { args: { secret } } },
    );

  test.each([
    "node.createHmac('sha256', secret)",
    "node.createHmac('sha256', bytes('AWS4' + secret))",
    "node.createHmac('sha256', 'key').update(secret)",
    "node.createHash('md5').update(`id:${secret}`)",
    "node.createHash('md5').update(secret.slice(0, 9)).update(secret.slice(9))",
    "node.hash('sha1', secret)",
    "node.pbkdf2Sync(secret, 'salt', 1, 8, 'sha256')",
    "node.scryptSync(secret, 'salt', 8)",
    "crypto.subtle.digest('SHA-256', bytes(secret))",
    'key(secret)',
    "crypto.subtle.sign('HMAC', await key('key'), bytes(secret))",
    "Buffer.from(secret, 'base64')",
    "Buffer.from(secret, 'hex')",
    'atob(secret)',
  ])('that is a placeholder fails in %s', (expression) => {
    expect(signing(expression, 'toolcrib-secret-API_KEY-placeholder').error).toMatchObject({
      code: 'PERMISSION_DENIED',
      suggestion: 'Propose a version with permissions: {reveal: [API_KEY]}',
    });
  });

  test.each([
    "node.createHmac('sha256', secret).update('GET /').digest('hex')",
    "Buffer.from(await crypto.subtle.sign('HMAC', await key(secret), bytes('GET /'))).toString('hex')",
  ])('that is revealed signs with %s', (expression) => {
    expect(signing(expression, 'sesame').ok).toBe(createHmac('sha256', 'sesame').update('GET /').digest('hex'));
  });
});
