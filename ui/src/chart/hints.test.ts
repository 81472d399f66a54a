import { expect, test } from 'vitest';
import type { JsonValue } from '../backend/types';
import { plotsIn } from './hints';

const hinted = (hint: JsonValue) => ({ type: 'object', 'x-chart': hint });
const DAYS = { day: ['Mon', 'Tue'], mean: [null, 2], low: [0, 1], high: [2, 3] };

test('a hint names the fields of its own object', () => {
  const schema = { properties: { air_heat: hinted({ x: 'day', lines: ['mean'], band: ['low', 'high'] }) } };
  expect(plotsIn(schema, { air_heat: DAYS, other: DAYS })).toMatchObject([
    {
      title: 'Air heat',
      labels: ['Mon', 'Tue'],
      positions: null,
      lines: [{ name: 'mean', values: [null, 2] }],
      band: [{ name: 'low' }, { name: 'high' }],
    },
  ]);
});

test('hints are found through lists, maps and references, even circular ones', () => {
  const schema = {
    $defs: { week: { anyOf: [{ $ref: '#/$defs/week' }, hinted({ lines: ['low'] })] } },
    additionalProperties: { items: { $ref: '#/$defs/week' } },
  };
  expect(plotsIn(schema, { oslo: [DAYS, DAYS] }).map(({ path }) => path)).toEqual(['oslo.0', 'oslo.1']);
  expect(plotsIn(schema, { oslo: Array(50).fill(DAYS) })).toHaveLength(12);
});

test('only numbers that rise place the points', () => {
  const positions = (x: number[]) => plotsIn(hinted({ x: 'x', lines: ['low'] }), { ...DAYS, x })[0]?.positions;
  expect([positions([1, 10]), positions([10, 1])]).toEqual([[1, 10], null]);
});

test.each<JsonValue>([
  'day',
  { x: 'missing', lines: ['mean'] },
  { x: 'day', lines: ['day', 'constructor', 7] },
  { x: 'day', lines: ['short'] },
  { x: 'day', band: ['low'] },
])('the hint %j draws nothing', (hint) => {
  expect(plotsIn(hinted(hint), { ...DAYS, short: [1] })).toEqual([]);
});

test('charts that would share a title are told apart by where they are', () => {
  const schema = { additionalProperties: { properties: { heat: hinted({ lines: ['low'] }) } } };
  const plots = plotsIn(schema, { oslo: { heat: DAYS }, new_york: { heat: DAYS } });
  expect(plots.map(({ title }) => title)).toEqual(['Heat: oslo', 'Heat: new york']);
});
