import { expect, test } from 'vitest';
import { inline, parseJson, type JsonObject } from '../text/json';
import { argumentsOf, fieldsOf, splitArguments } from './fields';

const fields = fieldsOf({
  type: 'object',
  required: ['text'],
  properties: {
    limit: { type: 'integer', minimum: 1, maximum: 50, default: 10 },
    text: { type: 'string' },
    note: { anyOf: [{ type: 'string' }, { type: 'null' }] },
    exact: { type: 'boolean' },
    mode: { enum: ['a', 2] },
    tags: { type: 'array', items: { type: 'string' } },
    data: { type: ['string', 'object'] },
  },
});
const read = (typed: Record<string, string>) => argumentsOf(fields, new Map(Object.entries(typed)));

test('each parameter gets the control for its type, the required first', () => {
  expect(fields.map(({ name, control, type }) => `${name}: ${control}, ${type}`)).toEqual([
    'text: text, string',
    'limit: number, integer, 1 to 50',
    'note: text, string or null',
    'exact: choice, boolean',
    'mode: choice, "a" | 2',
    'tags: json, list of string',
    'data: json, string or object',
  ]);
});

test('untouched and blank fields are left out, but false, zero and empty text are sent', () => {
  expect(read({ text: '12', tags: ' ' }).args).toEqual({ text: '12' });
  expect(read({ note: '', limit: '0', exact: 'false' }).args).toEqual({ note: '', limit: 0, exact: false });
});

test('what cannot be read is a problem of its field', () => {
  expect([...read({ limit: 'ten', tags: '[a]', mode: '"a"' }).problems.keys()]).toEqual(['limit', 'tags']);
});

test.each([
  ['limit', '.5', '0.5'],
  ['limit', ' -.5e1', '-5'],
  ['limit', '+007.', '7'],
  ['limit', '+9007199254740993', '9007199254740993'],
  ['data', '~/prices/2024.csv', '"~/prices/2024.csv"'],
  ['data', '"12"', '"12"'],
  ['data', '{"a": 1}', '{"a": 1}'],
  ['tags', 'a.txt\n b c.txt\n', '["a.txt", "b c.txt"]'],
])('%s takes %j as %s', (name, text, value) => {
  expect(inline(read({ [name]: text }).args[name])).toBe(value);
});

test.each([
  ['limit', '.'],
  ['limit', '-e5'],
  ['limit', '1,5'],
  ['data', '{"a": 1'],
])('%s refuses %j', (name, text) => {
  expect([...read({ [name]: text }).problems.keys()]).toEqual([name]);
});

test('arguments come back from the fields as they were, also those that no field can show', () => {
  const args = parseJson('{"text": 5, "note": null, "mode": "b", "limit": 9007199254740993, "data": "7", "more": []}');
  const { typed, others } = splitArguments(fields, args as JsonObject);
  expect(Object.keys(others)).toEqual(['text', 'note', 'mode', 'more']);
  expect(argumentsOf(fields, typed, others).args).toEqual(args);
});
