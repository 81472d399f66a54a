/** Offsets from UTC, which the host looks up. Times and offsets are in milliseconds. */

import { ask } from '../host.ts';

export interface ZoneState {
  offset: number;
  dst: boolean;
}

const DAY = 86_400_000;
/** The calendar, and so a zone's last rule, repeats every 400 years. */
const CYCLE = 146_097 * DAY;
/** The host knows the years up to 9999, and no zone has a rule before the year 1. */
const EARLIEST = Date.UTC(100, 0);
const LATEST = Date.UTC(9000, 0);
const UTC: ZoneState = { offset: 0, dst: false };

const byDay = new Map<string, ZoneState>();

function lookUp(zone: string, time: number): ZoneState {
  const known = time > LATEST ? time - Math.ceil((time - LATEST) / CYCLE) * CYCLE : Math.max(time, EARLIEST);
  const { offset, dst } = ask<ZoneState>('time_zone', { zone, at: Math.floor(known / 1000) });
  return { offset: offset * 1000, dst };
}

function atStartOfDay(zone: string, day: number): ZoneState {
  const key = `${zone} ${day}`;
  const state = byDay.get(key) ?? lookUp(zone, day * DAY);
  byDay.set(key, state);
  return state;
}

/** `zone` is an IANA name, or an offset such as `+05:30`. */
export function zoneState(zone: string, time: number): ZoneState {
  if (zone === 'UTC' || Number.isNaN(time)) return UTC;
  if (zone[0] === '+' || zone[0] === '-') {
    const minutes = Number(zone.slice(1, 3)) * 60 + Number(zone.slice(4));
    return { offset: (zone[0] === '-' ? -minutes : minutes) * 60_000, dst: false };
  }
  const day = Math.floor(time / DAY);
  const start = atStartOfDay(zone, day);
  const end = atStartOfDay(zone, day + 1);
  return start.offset === end.offset && start.dst === end.dst ? start : lookUp(zone, time);
}

/** The instant at which clocks in `zone` show `wall`. A time that is skipped or repeated has the earlier offset. */
export function fromWallClock(zone: string, wall: number): number {
  if (zone === 'UTC') return wall;
  const before = zoneState(zone, wall - DAY).offset;
  const after = zoneState(zone, wall + DAY).offset;
  const fits = (offset: number) => zoneState(zone, wall - offset).offset === offset;
  return wall - (!fits(before) && fits(after) ? after : before);
}
