/** Fills in a date pattern. */

import { unsupported } from '../errors.ts';
import { zoneState } from '../time/zones.ts';
import { section } from './data.ts';
import { isField } from './date-patterns.ts';
import type { Dates, Width } from './schema.ts';
import { offsetName, zoneName, type Zone } from './zone-names.ts';

export interface Part {
  type: string;
  value: string;
}

export interface Layout {
  tag: string;
  dates: Dates;
  zone: Zone;
  /** The pattern's fields and literals. */
  tokens: string[];
  digits: string[];
}

/** By letter, the type of its part, which is also the name of its option. */
export const PART_TYPES: Record<string, string> = {
  ...{ G: 'era', y: 'year', M: 'month', L: 'month', d: 'day', E: 'weekday', c: 'weekday' },
  ...{ a: 'dayPeriod', B: 'dayPeriod', h: 'hour', H: 'hour', K: 'hour', k: 'hour' },
  ...{ m: 'minute', s: 'second', S: 'fractionalSecond', z: 'timeZoneName', O: 'timeZoneName' },
};

function widthOf(run: string): Width {
  return ({ 4: 'wide', 5: 'narrow', 6: 'short' } as const)[run.length] ?? 'abbreviated';
}

/** Such as `in the morning`. It is noon only if the pattern shows nothing past twelve. */
function flexiblePeriod({ dates, tokens }: Layout, wall: Date): string {
  const shows = (letter: string) => tokens.some((token) => token[0] === letter);
  const past = (shows('m') && wall.getUTCMinutes() > 0) || (shows('s') && wall.getUTCSeconds() > 0);
  return dates.hasNoon && wall.getUTCHours() === 12 && !past ? 'noon' : (dates.periodOfHour[wall.getUTCHours()] ?? '');
}

function fieldText(layout: Layout, run: string, wall: Date, time: number): string | undefined {
  const { tag, dates, zone, digits } = layout;
  const localized = (text: string) => (digits[0] === '0' ? text : text.replace(/\d/g, (each) => digits[+each] ?? ''));
  const number = (value: number) => localized(String(value).padStart(run.length, '0'));
  const width = widthOf(run);
  const context = run[0] === 'L' || run[0] === 'c' ? 'standAlone' : 'format';
  const hour = wall.getUTCHours();
  const length = run.length < 4 ? 'short' : 'long';
  switch (run[0]) {
    case 'G':
      return dates.eras[width]?.[wall.getUTCFullYear() > 0 ? 1 : 0];
    case 'y': {
      const year = wall.getUTCFullYear() > 0 ? wall.getUTCFullYear() : 1 - wall.getUTCFullYear();
      return number(run.length === 2 ? year % 100 : year);
    }
    case 'M':
    case 'L':
      return run.length < 3 ? number(wall.getUTCMonth() + 1) : dates.months[context][width]?.[wall.getUTCMonth()];
    case 'd':
      return number(wall.getUTCDate());
    case 'E':
    case 'c':
      return dates.days[context][width]?.[wall.getUTCDay()];
    case 'a':
    case 'B': {
      const names = dates.dayPeriods[width];
      return (run[0] === 'B' ? names?.[flexiblePeriod(layout, wall)] : undefined) ?? names?.[hour < 12 ? 'am' : 'pm'];
    }
    case 'h':
      return number(hour % 12 || 12);
    case 'K':
      return number(hour % 12);
    case 'H':
      return number(hour);
    case 'k':
      return number(hour || 24);
    case 'm':
      return number(wall.getUTCMinutes());
    case 's':
      return number(wall.getUTCSeconds());
    case 'S':
      return localized(String(wall.getUTCMilliseconds()).padStart(3, '0').slice(0, run.length));
    case 'z':
      return localized(zoneName(tag, zone, time, length));
    case 'O':
      return localized(offsetName(section(tag, 'zoneNames'), zoneState(zone.iana, time).offset, length));
  }
}

export function formatParts(layout: Layout, time: number): Part[] {
  const wall = new Date(time + zoneState(layout.zone.iana, time).offset);
  if (Number.isNaN(wall.getTime())) throw new RangeError('Invalid time value');
  const parts: Part[] = [];
  for (const token of layout.tokens) {
    if (isField(token)) {
      const value = fieldText(layout, token, wall, time);
      if (value === undefined) throw unsupported(`these date options for ${layout.tag}`);
      parts.push({ type: PART_TYPES[token.charAt(0)] ?? '', value });
      continue;
    }
    const value = token === "''" ? "'" : token.replace(/^'|'$/g, '').replaceAll("''", "'");
    const last = parts.at(-1);
    if (last?.type === 'literal') last.value += value;
    else parts.push({ type: 'literal', value });
  }
  return parts;
}
