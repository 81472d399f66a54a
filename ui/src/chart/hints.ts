// Finds the series in a result that its schema marks with `x-chart`. A hint that does not fit the result is passed over.

import type { JsonValue } from '../backend/types';
import { inline, isObject, type JsonObject } from '../text/json';
import { words } from '../text/units';

export interface Series {
  name: string;
  /** Null where there is no value, as before an average has enough points. */
  values: (number | null)[];
}

export interface Plot {
  title: string;
  /** Where it is in the result. */
  path: string;
  /** The field that `labels` are from. */
  across: string;
  labels: string[];
  /** Each point's own number if those rise; else the points are evenly spaced. */
  positions: number[] | null;
  lines: Series[];
  band: [Series, Series] | null;
}

const MOST_PLOTS = 12;
const MOST_LINES = 8;
const DEEPEST = 16;

const isNumber = (value: unknown) => typeof value === 'number' || typeof value === 'bigint';
const listOf = (value: JsonValue | undefined) => (Array.isArray(value) ? value : []);
const own = (object: JsonValue | undefined, key: JsonValue | undefined) =>
  isObject(object) && typeof key === 'string' && Object.hasOwn(object, key) ? object[key] : undefined;

function plotOf(hint: JsonObject, value: JsonObject, path: string[]): Plot | null {
  function series(name: JsonValue): Series[] {
    const values = listOf(own(value, name)).map((point) => (isNumber(point) ? Number(point) : null));
    return values.some((point) => point !== null) ? [{ name: String(name), values }] : [];
  }

  const [named, edges] = [
    listOf(hint.lines).slice(0, MOST_LINES).flatMap(series),
    listOf(hint.band).slice(0, 2).flatMap(series),
  ];
  const x = hint.x === undefined ? [...((named[0] ?? edges[0])?.values.keys() ?? [])] : listOf(own(value, hint.x));
  const fits = ({ values }: Series) => values.length === x.length;
  const [lines, [lower, upper]] = [named.filter(fits), edges.filter(fits)];
  if (!lines.length && !upper) return null;
  const rises = x.every((point, at) => isNumber(point) && (at === 0 || Number(point) > Number(x[at - 1])));
  return {
    title: typeof hint.title === 'string' ? hint.title : words(path.at(-1) ?? 'result'),
    path: path.join('.'),
    across: typeof hint.x === 'string' ? hint.x : 'point',
    labels: x.map((point) => (typeof point === 'string' ? point : inline(point))),
    positions: rises ? x.map(Number) : null,
    lines,
    band: lower && upper ? [lower, upper] : null,
  };
}

/** A schema, with those that it refers to or is made of. */
function withParts(schemas: (JsonValue | undefined)[], root: JsonValue): JsonObject[] {
  const all = new Set(schemas.filter(isObject));
  for (const { $ref, allOf, anyOf, oneOf } of all) {
    const target = typeof $ref === 'string' ? $ref.split('/').slice(1).reduce<JsonValue | undefined>(own, root) : null;
    for (const part of [target, ...[allOf, anyOf, oneOf].flatMap(listOf)]) if (isObject(part)) all.add(part);
  }
  return [...all];
}

/** Adds to a title that several share the parts of each one's path that tell them apart. */
function withOwnTitles(plots: Plot[]): Plot[] {
  return plots.map((plot) => {
    const paths = plots.filter(({ title }) => title === plot.title).map(({ path }) => path.split('.'));
    const telling = plot.path.split('.').filter((part, at) => paths.some((path) => path[at] !== part));
    return telling.length ? { ...plot, title: `${plot.title}: ${telling.join(', ').replaceAll('_', ' ')}` } : plot;
  });
}

export function plotsIn(root: JsonValue, result: JsonValue): Plot[] {
  const plots: Plot[] = [];

  function visit(written: (JsonValue | undefined)[], value: JsonValue, path: string[]) {
    if (typeof value !== 'object' || !value || plots.length === MOST_PLOTS || path.length > DEEPEST) return;
    const schemas = withParts(written, root);
    if (!schemas.length) return;
    const hint = schemas.map((schema) => schema['x-chart']).find(isObject);
    const plot = hint && isObject(value) && plotOf(hint, value, path);
    if (plot) plots.push(plot);
    for (const [key, member] of Object.entries(value)) {
      const inner = (schema: JsonObject) =>
        Array.isArray(value) ? schema.items : (own(schema.properties, key) ?? schema.additionalProperties);
      visit(schemas.map(inner), member, [...path, key]);
    }
  }

  visit([root], result, []);
  return withOwnTitles(plots);
}
