/** `Buffer`, with what its package lacks or does otherwise than Node. */

import { TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { Buffer } from 'buffer/index.js';
import { refusePlaceholder } from '../placeholders.ts';

type Method = (this: unknown, ...args: unknown[]) => unknown;

function wrap(target: object, names: string[], adapt: (method: Method) => Method): void {
  for (const name of names) Reflect.set(target, name, adapt(Reflect.get(target, name) as Method));
}

/** The package's base64 decoder takes both alphabets. The first argument is the data. */
const readingBase64Url = (method: Method): Method =>
  function (...args) {
    return method.apply(
      this,
      args.map((each, index) => (index > 0 && each === 'base64url' ? 'base64' : each)),
    );
  };

const takingPlainBytes = (method: Method): Method =>
  function (other, ...rest) {
    const view =
      other instanceof Uint8Array ? Buffer.from(other.buffer as ArrayBuffer, other.byteOffset, other.length) : other;
    return method.call(this, view, ...rest);
  };

const writingText = (method: Method): Method =>
  function (encoding = 'utf8', ...range) {
    const isBase64Url = encoding === 'base64url';
    const text = method.call(this, isBase64Url ? 'base64' : encoding, ...range) as string;
    if (isBase64Url) return text.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
    if (!text.includes('\ufffd') || !/^utf-?8$/i.test(String(encoding))) return text;
    // The package puts U+FFFD for each byte of a sequence that is cut short, and the standard one for them all.
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode((this as Uint8Array).subarray(...(range as number[])));
  };

wrap(Buffer, ['from', 'alloc', 'byteLength'], readingBase64Url);
wrap(Buffer.prototype, ['write', 'fill', 'indexOf', 'lastIndexOf'], readingBase64Url);
wrap(Buffer.prototype, ['equals', 'copy', 'fill', 'indexOf', 'lastIndexOf'], takingPlainBytes);
wrap(Buffer.prototype, ['toString'], writingText);
wrap(Buffer, ['isEncoding'], (method) => (name) => name === 'base64url' || method(name));
wrap(Buffer, ['from'], (method) => (value, encoding, length) => {
  if (typeof value === 'string' && /^(base64|hex)/i.test(String(encoding))) refusePlaceholder(value, 'be decoded');
  return method(value, encoding, length);
});

export { Buffer };
