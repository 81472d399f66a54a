/** The hash functions, by name. */

import { md5, sha1 } from '@noble/hashes/legacy.js';
import { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import { sha3_256, sha3_512 } from '@noble/hashes/sha3.js';
import type { CHash } from '@noble/hashes/utils.js';
import { unsupported } from '../errors.ts';

const HASHES = new Map<string, CHash>(
  Object.entries({ md5, sha1, sha224, sha256, sha384, sha512, 'sha3-256': sha3_256, 'sha3-512': sha3_512 }),
);

/** Takes Node's names and the web's. */
export function hashName(name: string): string {
  const known = name.toLowerCase().replace(/^sha-/, 'sha');
  if (HASHES.has(known)) return known;
  throw unsupported(`the hash ${name}`, `Use one of ${[...HASHES.keys()].join(', ')}.`);
}

export const findHash = (name: string) => HASHES.get(hashName(name)) as CHash;

/** Takes as long wherever they differ. */
export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.reduce((sum, byte, index) => sum | (byte ^ (b[index] ?? 0)), 0) === 0;
}
