/** `crypto`: random values, and `subtle`. */

import { bytesToHex } from '@noble/hashes/utils.js';
import { toBytes } from '../bytes.ts';
import { fillRandomly } from './random.ts';
import { subtle } from './subtle.ts';

const MAX_RANDOM_BYTES = 65_536;

function getRandomValues<T extends ArrayBufferView>(array: T): T {
  if (!ArrayBuffer.isView(array) || !/^(Big)?(Int|Uint)/.test(String(Reflect.get(array, Symbol.toStringTag)))) {
    throw new TypeError('getRandomValues needs a typed array of integers.');
  }
  if (array.byteLength > MAX_RANDOM_BYTES) {
    throw new DOMException(`getRandomValues gives ${MAX_RANDOM_BYTES} bytes at most.`, 'QuotaExceededError');
  }
  fillRandomly(toBytes(array));
  return array;
}

function randomUUID(): string {
  const bytes = getRandomValues(new Uint8Array(16));
  const marked = bytes.map((byte, at) => (at === 6 ? (byte & 0x0f) | 0x40 : at === 8 ? (byte & 0x3f) | 0x80 : byte));
  return bytesToHex(marked).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export const crypto = { getRandomValues, randomUUID, subtle };
