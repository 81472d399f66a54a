/** `node:crypto`: hashes, key derivation and random values. */

import { hmac } from '@noble/hashes/hmac.js';
import { Buffer } from './buffer.ts';
import { bufferFromBase64, toBase64, toBytes, type Bytes } from '../bytes.ts';
import { ask } from '../host.ts';
import { hashable, hashInput } from '../placeholders.ts';
import { crypto } from '../web/crypto.ts';
import { equalBytes, findHash, hashName } from '../web/hashes.ts';
import { fillRandomly } from '../web/random.ts';

type Data = string | Bytes;

interface Digester {
  update(data: Uint8Array): unknown;
  digest(): Uint8Array;
}

const RANDOM_RANGE = 2 ** 48;

class Hash {
  readonly #digester: Digester;
  readonly #input = hashInput();

  constructor(digester: Digester) {
    this.#digester = digester;
  }

  update(data: Data, encoding?: string): this {
    this.#digester.update(this.#input(typeof data === 'string' && encoding ? Buffer.from(data, encoding) : data));
    return this;
  }

  digest(encoding?: string): string | Buffer {
    const bytes = Buffer.from(this.#digester.digest());
    return encoding && encoding !== 'buffer' ? bytes.toString(encoding) : bytes;
  }
}

export const webcrypto = crypto;
export const { getRandomValues, randomUUID, subtle } = crypto;
export const createHash = (name: string) => new Hash(findHash(name).create());
export const hash = (name: string, data: Data, encoding = 'hex') => createHash(name).update(data).digest(encoding);

export function createHmac(name: string, key: Data, { encoding }: { encoding?: string } = {}): Hash {
  const secret = typeof key === 'string' && encoding ? Buffer.from(key, encoding) : key;
  return new Hash(hmac.create(findHash(name), hashable(secret)));
}

function derive(op: string, password: Data, salt: Data, fields: object): Buffer {
  return bufferFromBase64(
    ask(op, { password: toBase64(hashable(password)), salt: toBase64(hashable(salt)), ...fields }),
  );
}

export function pbkdf2Sync(password: Data, salt: Data, iterations: number, length: number, digest: string): Buffer {
  return derive('pbkdf2', password, salt, { hash: hashName(digest), iterations, length });
}

export function scryptSync(password: Data, salt: Data, length: number, options: Record<string, number> = {}): Buffer {
  const { cost = 16_384, blockSize = 8, parallelization = 1, N = cost, r = blockSize, p = parallelization } = options;
  return derive('scrypt', password, salt, { n: N, r, p, length });
}

export function timingSafeEqual(a: Bytes, b: Bytes): boolean {
  if (typeof a === 'string' || typeof b === 'string') throw new TypeError('timingSafeEqual takes bytes.');
  if (a.byteLength !== b.byteLength) throw new RangeError('Input buffers must have the same byte length');
  return equalBytes(toBytes(a), toBytes(b));
}

export function randomBytes(size: number): Buffer {
  const bytes = Buffer.alloc(size);
  fillRandomly(bytes);
  return bytes;
}

export function randomInt(first: number, second?: number): number {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max)) throw new TypeError('randomInt takes integers.');
  if (max <= min || max - min >= RANDOM_RANGE) throw new RangeError('randomInt needs a range of 1 to 2^48 - 1 values.');
  // Drawing again above this keeps every value equally likely.
  const limit = RANDOM_RANGE - (RANDOM_RANGE % (max - min));
  for (;;) {
    const drawn = randomBytes(6).readUIntBE(0, 6);
    if (drawn < limit) return min + (drawn % (max - min));
  }
}
