/** `Buffer`, with the `base64url` encoding that the package lacks. */

import { Buffer } from 'buffer/index.js';
import { refusePlaceholder } from '../placeholders.ts';

type Method = (this: unknown, ...args: unknown[]) => unknown;

const from = Reflect.get(Buffer, 'from') as Method;
const toString = Reflect.get(Buffer.prototype, 'toString') as Method;

Object.assign(Buffer, {
  from(value: unknown, encoding: unknown, length: unknown) {
    if (typeof value === 'string' && /^(base64|hex)/i.test(String(encoding))) refusePlaceholder(value, 'be decoded');
    // Its base64 decoder takes both alphabets.
    return from(value, encoding === 'base64url' ? 'base64' : encoding, length);
  },
});
Object.assign(Buffer.prototype, {
  toString(this: Buffer, ...args: unknown[]) {
    if (args[0] !== 'base64url') return toString.apply(this, args);
    const base64 = toString.call(this, 'base64', ...args.slice(1)) as string;
    return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  },
});

export { Buffer };
