// JSON to and from text, with every digit of an integer kept. One beyond 2^53 is held as a `bigint`.

import { isInteger, parse, stringify } from 'lossless-json';

/** Text without this holds no such integer, and takes the browser's much faster parser. */
const LONG_INTEGER = /(?:^|[\s:,[-])\d{16}/;

function readNumber(digits: string): number | bigint {
  const number = Number(digits);
  return isInteger(digits) && !Number.isSafeInteger(number) ? BigInt(digits) : number;
}

export const readJson = (text: string): unknown =>
  LONG_INTEGER.test(text) ? parse(text, null, readNumber) : JSON.parse(text);

export const writeJson = (value: unknown, indent?: number): string => stringify(value, null, indent) ?? 'null';
