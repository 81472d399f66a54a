/** The host's `time_zone` request, answered from Node's own zone data. */

const formats = new Map<string, Intl.DateTimeFormat>();

function offsetAt(timeZone: string, seconds: number): number {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  formats.set(timeZone, format);
  const [, sign, ...units] = /GMT([+-])(\d+):(\d+):?(\d*)/.exec(format.format(seconds * 1000)) ?? [];
  return (sign === '-' ? -1 : 1) * units.reduce((sum, unit) => sum * 60 + Number(unit), 0);
}

export function timeZone(zone: string, at: number): object {
  const year = new Date(at * 1000).getUTCFullYear();
  const standard = Math.min(...[0, 6].map((month) => offsetAt(zone, Date.UTC(year, month) / 1000)));
  const offset = offsetAt(zone, at);
  return { name: zone, offset, abbreviation: '', dst: offset > standard };
}
