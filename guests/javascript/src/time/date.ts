/** Gives `Date` the job's zone as its local time. The engine's own local time is UTC. */

import { englishZoneName } from '../intl/zone-names.ts';
import { job } from '../job.ts';
import { defineMembers } from '../members.ts';
import { parseDate } from './parse.ts';
import { fromWallClock, zoneState } from './zones.ts';

type Method = (this: Date, ...args: unknown[]) => number;

const FIELDS = ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];
const INVALID = 'Invalid Date';

const EngineDate = Date;
const engineMethod = (name: string) => Reflect.get(EngineDate.prototype, name) as Method;
const getTime = engineMethod('getTime');
const setTime = engineMethod('setTime');

const offsetOf = (date: Date) => zoneState(job.time_zone, getTime.call(date)).offset;

/** A date whose UTC fields are the local ones of `date`. */
function wallClock(date: Date): Date {
  return new EngineDate(getTime.call(date) + offsetOf(date));
}

function parse(text: unknown): number {
  const parsed = parseDate(String(text));
  if (!parsed) return NaN;
  const { wall, offset } = parsed;
  return getTime.call(
    new EngineDate(offset === undefined ? fromWallClock(job.time_zone, wall) : wall - offset * 60_000),
  );
}

function toPrimitive(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || value instanceof EngineDate) return value;
  const convert = Reflect.get(value, Symbol.toPrimitive) as ((hint: string) => unknown) | undefined;
  const primitive: unknown = convert ? convert.call(value, 'default') : value.valueOf();
  return primitive === value ? String(value) : primitive;
}

function timeOf(args: unknown[]): unknown {
  if (args.length === 0) return EngineDate.now();
  if (args.length > 1) return fromWallClock(job.time_zone, EngineDate.UTC(...(args as [number, number])));
  const value = toPrimitive(args[0]);
  return typeof value === 'string' ? parse(value) : value;
}

function LocalDate(...args: unknown[]): unknown {
  return new.target ? Reflect.construct(EngineDate, [timeOf(args)], new.target) : String(new EngineDate());
}

function accessors(field: string): object {
  const get = engineMethod(`getUTC${field}`);
  const set = engineMethod(`setUTC${field}`);
  const getter: Method = function () {
    return get.call(job.time_zone === 'UTC' ? this : wallClock(this));
  };
  const setter: Method = function (...args) {
    return setTime.call(this, fromWallClock(job.time_zone, set.apply(wallClock(this), args)));
  };
  return { [`get${field}`]: getter, ...(field !== 'Day' && { [`set${field}`]: setter }) };
}

function dateText(date: Date): string {
  const [weekday = '', day, month, year = ''] = wallClock(date).toUTCString().split(' ');
  return `${weekday.slice(0, 3)} ${month} ${day} ${year.replace(/^-0+(?=\d{4})/, '-')}`;
}

function timeText(date: Date): string {
  const east = Math.trunc(offsetOf(date) / 60_000);
  const digits = String(Math.trunc(Math.abs(east) / 60) * 100 + (Math.abs(east) % 60)).padStart(4, '0');
  const name = englishZoneName(job.time_zone, getTime.call(date));
  return `${wallClock(date).toUTCString().split(' ')[4]} GMT${east < 0 ? '-' : '+'}${digits} (${name})`;
}

function shownBy(...parts: ((date: Date) => string)[]) {
  return function (this: Date): string {
    return Number.isNaN(getTime.call(this)) ? INVALID : parts.map((part) => part(this)).join(' ');
  };
}

export function installLocalTime(): void {
  const { prototype } = EngineDate;
  for (const field of FIELDS) defineMembers(prototype, accessors(field));
  defineMembers(prototype, {
    constructor: LocalDate,
    toString: shownBy(dateText, timeText),
    toDateString: shownBy(dateText),
    toTimeString: shownBy(timeText),
    getTimezoneOffset(this: Date): number {
      return Number.isNaN(getTime.call(this)) ? NaN : 0 - Math.trunc(offsetOf(this) / 60_000);
    },
    getYear(this: Date): number {
      return this.getFullYear() - 1900;
    },
    setYear(this: Date, year: number): number {
      return this.setFullYear(year >= 0 && year < 100 ? Math.trunc(year) + 1900 : year);
    },
  });
  Object.defineProperties(LocalDate, {
    name: { value: 'Date' },
    length: { value: 7 },
    prototype: { value: prototype },
  });
  defineMembers(LocalDate, { now: EngineDate.now, UTC: EngineDate.UTC, parse });
  defineMembers(globalThis, { Date: LocalDate });
}
