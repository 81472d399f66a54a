/** `crypto.subtle`: digests and HMAC. */

import { hmac } from '@noble/hashes/hmac.js';
import { isBytes, toBytes, type Bytes } from '../bytes.ts';
import { unsupported } from '../errors.ts';
import { hashable } from '../placeholders.ts';
import { equalBytes, findHash } from './hashes.ts';

type Algorithm = string | { name: string; hash?: Algorithm };

const DIGESTS = ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512'];
const MISSING = ['decrypt', 'deriveBits', 'deriveKey', 'encrypt', 'exportKey', 'generateKey', 'unwrapKey', 'wrapKey'];

const secrets = new WeakMap<CryptoKey, Uint8Array>();

class CryptoKey {
  readonly type = 'secret';

  constructor(
    readonly extractable: boolean,
    readonly algorithm: { name: string; hash: { name: string }; length: number },
    readonly usages: string[],
  ) {}
}

const nameOf = (algorithm?: Algorithm) =>
  String(typeof algorithm === 'object' ? algorithm.name : algorithm).toUpperCase();

function digestName(algorithm?: Algorithm): string {
  if (DIGESTS.includes(nameOf(algorithm))) return nameOf(algorithm);
  throw new DOMException(`There is no digest ${nameOf(algorithm)}, only ${DIGESTS.join(', ')}.`, 'NotSupportedError');
}

function input(data: unknown): Uint8Array {
  if (!isBytes(data)) throw new TypeError('crypto.subtle takes bytes. Encode text with TextEncoder.');
  return hashable(data);
}

function requireHmac(algorithm: Algorithm): void {
  if (nameOf(algorithm) !== 'HMAC') throw unsupported(`${nameOf(algorithm)} keys`, 'crypto.subtle has only HMAC.');
}

function signature(algorithm: Algorithm, key: CryptoKey, data: Bytes, usage: string): Uint8Array {
  requireHmac(algorithm);
  const secret = secrets.get(key);
  if (!secret) throw new TypeError('The key must come from crypto.subtle.importKey.');
  if (!key.usages.includes(usage)) throw new DOMException(`The key may not ${usage}.`, 'InvalidAccessError');
  return hmac(findHash(key.algorithm.hash.name), secret, input(data));
}

const refusing = (name: string) => async (): Promise<never> => {
  throw unsupported(`crypto.subtle.${name}`);
};

export const subtle = {
  ...Object.fromEntries(MISSING.map((name) => [name, refusing(name)])),

  digest: async (algorithm: Algorithm, data: Bytes) => findHash(digestName(algorithm))(input(data)).buffer,

  async importKey(format: string, data: Bytes, algorithm: Algorithm, extractable: unknown, usages: string[]) {
    requireHmac(algorithm);
    if (format !== 'raw') throw unsupported(`keys in the format ${format}`, "Use 'raw'.");
    const secret = Uint8Array.from(input(data));
    if (secret.length === 0) throw new DOMException('Zero-length key is not supported', 'DataError');
    const hash = { name: digestName(typeof algorithm === 'object' ? algorithm.hash : undefined) };
    const key = new CryptoKey(Boolean(extractable), { name: 'HMAC', hash, length: secret.length * 8 }, [...usages]);
    secrets.set(key, secret);
    return key;
  },

  sign: async (algorithm: Algorithm, key: CryptoKey, data: Bytes) => signature(algorithm, key, data, 'sign').buffer,

  verify: async (algorithm: Algorithm, key: CryptoKey, given: Bytes, data: Bytes) =>
    equalBytes(signature(algorithm, key, data, 'verify'), toBytes(given)),
};
