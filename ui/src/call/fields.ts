// A function's parameters as the fields of a form, and what was typed there as arguments.

import type { JsonValue } from '../backend/types';
import { inline, isObject, parseJson, type JsonObject } from '../text/json';
import { lines } from '../text/lists';

export interface Field {
  name: string;
  description: string;
  required: boolean;
  /** The type and its bounds, in words. */
  type: string;
  /** Any but `text` is typed, or chosen, as JSON. */
  control: 'text' | 'number' | 'choice' | 'json';
  /** What it makes of text that is not JSON: a string, a list of its lines, or nothing. */
  bare: 'text' | 'lines' | null;
  choices: JsonValue[];
  default: JsonValue | undefined;
}

const listOf = (value: JsonValue | undefined) => (Array.isArray(value) ? value : value === undefined ? [] : [value]);
const objectOf = (value: JsonValue | undefined): JsonObject => (isObject(value) ? value : {});

function typesOf(schema: JsonObject): string[] {
  const branches = [...listOf(schema.anyOf), ...listOf(schema.oneOf)];
  return [...listOf(schema.type).map(String), ...branches.flatMap((branch) => typesOf(objectOf(branch)))];
}

export function typeInWords(written: JsonValue | undefined): string {
  const schema = objectOf(written);
  if (Array.isArray(schema.enum)) return schema.enum.map(inline).join(' | ');
  if (schema.type === 'array' && isObject(schema.items)) return `list of ${typeInWords(schema.items)}`;
  const type = [...new Set(typesOf(schema))].join(' or ') || 'any';
  const { minimum, maximum } = schema;
  if (minimum !== undefined && maximum !== undefined) return `${type}, ${minimum} to ${maximum}`;
  if (minimum !== undefined) return `${type}, from ${minimum}`;
  return maximum === undefined ? type : `${type}, up to ${maximum}`;
}

function controlOf(types: string[]): Field['control'] {
  if (types.length === 1 && types[0] === 'string') return 'text';
  return types.length && types.every((type) => type === 'integer' || type === 'number') ? 'number' : 'json';
}

function bareOf(schema: JsonObject, types: string[]): Field['bare'] {
  if (!types.length || types.includes('string')) return 'text';
  return types.join() === 'array' && typesOf(objectOf(schema.items)).includes('string') ? 'lines' : null;
}

/** The required ones first. */
export function fieldsOf(parameters: JsonValue): Field[] {
  const { properties, required } = objectOf(parameters);
  const fields = Object.entries(objectOf(properties)).map(([name, written]): Field => {
    const schema = objectOf(written);
    const types = typesOf(schema).filter((type) => type !== 'null');
    const choices = Array.isArray(schema.enum) ? schema.enum : types.join() === 'boolean' ? [true, false] : [];
    return {
      name,
      description: typeof schema.description === 'string' ? schema.description : '',
      required: listOf(required).includes(name),
      type: typeInWords(schema),
      control: choices.length ? 'choice' : controlOf(types),
      bare: bareOf(schema, types),
      choices,
      default: schema.default,
    };
  });
  return fields.sort((a, b) => Number(b.required) - Number(a.required));
}

const DECIMAL = /^([+-]?)0*(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i;

/** Also takes what JSON does not, such as `.5`, `+2` and `007`. */
function readNumber(text: string): JsonValue | undefined {
  const [written, sign, whole, fraction, exponent = ''] = DECIMAL.exec(text.trim()) ?? [];
  if (!written || !/^[+-]?\.?\d/.test(written) || !Number.isFinite(Number(written))) return undefined;
  return parseJson(`${sign === '-' ? '-' : ''}${whole || 0}${fraction ? `.${fraction}` : ''}${exponent}`);
}

/** Undefined for text that the field cannot read. */
function valueOf({ control, bare }: Field, text: string): JsonValue | undefined {
  if (control === 'text') return text;
  const json = parseJson(text);
  if (json !== undefined || control === 'choice') return json;
  // What opens like JSON is a slip in that, and not a text.
  if (/^\s*[[{"]/.test(text)) return undefined;
  if (bare === 'lines') return lines(text);
  return readNumber(text) ?? (bare === 'text' ? text : undefined);
}

export const asTyped = (field: Field, value: JsonValue | undefined) =>
  field.control === 'text' && typeof value === 'string' ? value : inline(value);

function canShow({ control, choices }: Field, value: JsonValue): boolean {
  if (control === 'choice') return choices.map(inline).includes(inline(value));
  return control !== 'text' || typeof value === 'string';
}

/** Arguments as the fields' texts, and the `others` that no field can show, such as unknown keys. */
export function splitArguments(fields: Field[], args: JsonObject) {
  const typed = new Map<string, string>();
  const others: [string, JsonValue][] = [];
  for (const [name, value] of Object.entries(args)) {
    const field = fields.find((field) => field.name === name);
    if (field && canShow(field, value)) typed.set(name, asTyped(field, value));
    else others.push([name, value]);
  }
  return { typed, others: Object.fromEntries(others) };
}

/** A field that was not touched is left out, so that the tool's own default holds. The core judges the rest. */
export function argumentsOf(fields: Field[], typed: ReadonlyMap<string, string>, others: JsonObject = {}) {
  const values: [string, JsonValue][] = [];
  const problems = new Map<string, string>();
  for (const field of fields) {
    const { name, control } = field;
    const text = typed.get(name);
    if (text === undefined || (control !== 'text' && !text.trim())) continue;
    const value = valueOf(field, text);
    if (value !== undefined) values.push([name, value]);
    else problems.set(name, control === 'number' ? 'Write a number.' : 'Write JSON, with text in double quotes.');
  }
  return { args: Object.fromEntries([...values, ...Object.entries(others)]), problems };
}
