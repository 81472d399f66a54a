/** `structuredClone`. The libraries for it lose holes and causes, or give a `Set` and a `Map` of their own. */

import { defineMembers } from '../members.ts';

type Copies = Map<object, object>;
type ViewConstructor = new (buffer: unknown, offset: number, length: number) => object;

const ERRORS = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const BOXES = [Boolean, Number, String, BigInt];
/** The kinds of object whose state cannot be copied. */
const UNCLONEABLE = /^(Promise|Symbol|Weak\w+|FinalizationRegistry|\w*Generator|.*Iterator.*|URL\w*)$/;

const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);
const refusal = (what: string) => new DOMException(`${what} could not be cloned.`, 'DataCloneError');

function copyView(view: ArrayBufferView, copies: Copies): object {
  const View = Reflect.get(globalThis, kindOf(view)) as ViewConstructor;
  const length = view instanceof DataView ? view.byteLength : (view as Uint8Array).length;
  return new View(clone(view.buffer, copies), view.byteOffset, length);
}

/** A copy that lacks only the values which `value` holds, since those may refer back to it. */
function shell(value: object, copies: Copies): object {
  if (Array.isArray(value)) return new Array<unknown>(value.length);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value.source, value.flags);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (ArrayBuffer.isView(value)) return copyView(value, copies);
  if (value instanceof DOMException) return new DOMException(value.message, value.name);
  if (value instanceof Error) {
    const Kind = Object.hasOwn(ERRORS, value.name) ? ERRORS[value.name as keyof typeof ERRORS] : Error;
    return new Kind(value.message || undefined);
  }
  if (BOXES.some((Box) => value instanceof Box)) return Object(value.valueOf()) as object;
  if (UNCLONEABLE.test(kindOf(value))) throw refusal(`#<${kindOf(value)}>`);
  return {};
}

function fill(copy: object, value: object, copies: Copies): void {
  if (copy instanceof Map) {
    for (const [key, item] of value as Map<unknown, unknown>) copy.set(clone(key, copies), clone(item, copies));
  } else if (copy instanceof Set) {
    for (const item of value as Set<unknown>) copy.add(clone(item, copies));
  } else if (copy instanceof Error) {
    const { stack, cause } = value as Error;
    defineMembers(copy, { stack, ...(Object.hasOwn(value, 'cause') && { cause: clone(cause, copies) }) });
  } else if (Array.isArray(copy) || Object.getPrototypeOf(copy) === Object.prototype) {
    for (const [key, item] of Object.entries(value)) {
      // An assignment to `__proto__` would not make a property.
      const property = { value: clone(item, copies), writable: true, enumerable: true, configurable: true };
      Object.defineProperty(copy, key, property);
    }
  }
}

function clone(value: unknown, copies: Copies): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') throw refusal(String(value));
  if (typeof value !== 'object' || value === null) return value;
  const known = copies.get(value);
  if (known) return known;
  const copy = shell(value, copies);
  copies.set(value, copy);
  fill(copy, value, copies);
  return copy;
}

export function structuredClone(value: unknown, options?: { transfer?: Iterable<{ transfer(): unknown }> }): unknown {
  const copy = clone(value, new Map());
  for (const buffer of options?.transfer ?? []) buffer.transfer();
  return copy;
}
