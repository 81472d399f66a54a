/** `toString(radix)` of a fraction or a huge number. The standard leaves its last digits open, and these are Node's. */

import { defineMembers } from './members.ts';

const engineToString = Reflect.get(Number.prototype, 'toString');
const digitText = (digit: number, radix: number) => engineToString.call(digit, radix);

/** The distance from `value` to the next number above it. */
function gapAbove(value: number): number {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, value);
  view.setBigUint64(0, view.getBigUint64(0) + 1n);
  return view.getFloat64(0) - value;
}

/** As many digits as tell `value` from its neighbours, and whether rounding them carries into the whole part. */
function fractionDigits(value: number, radix: number): { digits: number[]; carries: boolean } {
  const digits: number[] = [];
  let rest = value % 1;
  let precision = Math.max(gapAbove(value) / 2, Number.MIN_VALUE);
  while (rest >= precision) {
    const digit = Math.floor(rest * radix);
    rest = rest * radix - digit;
    precision *= radix;
    digits.push(digit);
    if ((rest > 0.5 || (rest === 0.5 && digit % 2 === 1)) && rest + precision > 1) {
      while (digits.at(-1) === radix - 1) digits.pop();
      const last = digits.pop();
      return last === undefined ? { digits, carries: true } : { digits: [...digits, last + 1], carries: false };
    }
  }
  return { digits, carries: false };
}

function wholeText(whole: number, radix: number): string {
  let text = '';
  for (; whole / radix >= 2 ** 53; whole /= radix) text += '0';
  do {
    const digit = whole % radix;
    text = digitText(Math.floor(digit), radix) + text;
    whole = (whole - digit) / radix;
  } while (whole > 0);
  return text;
}

function toString(this: number, given?: number): string {
  const text = engineToString.call(this, given);
  const value = Number(this);
  if (given === undefined || Number.isSafeInteger(value) || !Number.isFinite(value)) return text;
  const radix = Math.trunc(given);
  if (radix === 10) return text;
  const { digits, carries } = fractionDigits(Math.abs(value), radix);
  const whole = wholeText(Math.floor(Math.abs(value)) + Number(carries), radix);
  const fraction = digits.map((digit) => digitText(digit, radix)).join('');
  return `${value < 0 ? '-' : ''}${whole}${fraction && `.${fraction}`}`;
}

export function installRadixText(): void {
  defineMembers(Number.prototype, { toString });
}
