/** The ids of time zones, and what each locale calls them. */

import { zoneState } from '../time/zones.ts';
import { section, zones } from './data.ts';
import { DEFAULT_LOCALE } from './locales.ts';
import type { MetazoneUse, ZoneNames } from './schema.ts';

export interface Zone {
  /** What `resolvedOptions` gives. */
  id: string;
  /** What the host knows it as. */
  iana: string;
}

type Length = 'long' | 'short';

const OFFSET = /^([+-](?:[01]\d|2[0-3]))(?::?([0-5]\d))?$/;
const UTC: Zone = { id: 'UTC', iana: 'UTC' };

export function findZone(name: string): Zone | undefined {
  if (name === 'UTC') return UTC;
  const [, hours, minutes = '00'] = OFFSET.exec(name) ?? [];
  if (hours) return { id: `${hours}:${minutes}`, iana: `${hours}:${minutes}` };
  const { canonical, iana } = zones();
  const id = Object.hasOwn(canonical, name.toLowerCase()) ? canonical[name.toLowerCase()] : undefined;
  if (id === 'Etc/UTC' || id === 'Etc/GMT') return UTC;
  return id === undefined ? undefined : { id, iana: iana[id] ?? id };
}

/** Such as `GMT+5:30`, or `GMT+05:30` when long. */
export function offsetName({ hourFormat, gmtFormat }: ZoneNames, offset: number, length: Length): string {
  const total = Math.abs(offset) / 1000;
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  const padded = (value: number) => String(value).padStart(2, '0');
  const smaller = seconds ? [minutes, seconds] : minutes || length === 'long' ? [minutes] : [];
  const text = (hourFormat.split(';')[offset < 0 ? 1 : 0] ?? '').replace(
    smaller.length > 0 ? /H+(.*)mm/ : /H+(.*)mm.*/,
    (_, separator: string) =>
      (length === 'long' ? padded(hours) : hours) + smaller.map((each) => separator + padded(each)).join(''),
  );
  return gmtFormat.replace('{0}', text);
}

function metazoneAt({ id }: Zone, time: number): MetazoneUse | undefined {
  if (id === 'UTC') return undefined;
  return zones().metazones[id]?.find(({ from, to = Infinity }) => from <= time && time < to);
}

function nameIn(data: ZoneNames, zone: Zone, metazone: MetazoneUse | undefined, time: number, length: Length): string {
  const { offset, dst } = zoneState(zone.iana, time);
  const daylight = metazone?.daylightOffset === undefined ? dst : offset === metazone.daylightOffset;
  const named = (key = '') => data.names[key]?.[length]?.[Number(daylight)];
  return named(zone.id === 'UTC' ? 'Etc/UTC' : zone.id) || named(metazone?.name) || offsetName(data, offset, length);
}

/** Such as `EST` or `Eastern Standard Time`, or the offset where the locale has no name. */
export function zoneName(tag: string, zone: Zone, time: number, length: Length): string {
  return nameIn(section(tag, 'zoneNames'), zone, metazoneAt(zone, time), time, length);
}

/** The name in `Date`'s `toString`, which is of the zone as it is today. */
export function englishZoneName(name: string, time: number): string {
  if (name === 'UTC') return 'Coordinated Universal Time';
  const zone = findZone(name) ?? { id: name, iana: name };
  return nameIn(section(DEFAULT_LOCALE, 'zoneNames'), zone, metazoneAt(zone, Date.now()), time, 'long');
}
