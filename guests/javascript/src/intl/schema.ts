/** The files under `/javascript`. `build/data.ts` writes them. */

export type Width = 'abbreviated' | 'wide' | 'narrow' | 'short';
export type Style = 'full' | 'long' | 'medium' | 'short';
export type HourCycle = 'h11' | 'h12' | 'h23' | 'h24';
type ByContext<T> = Record<'format' | 'standAlone', Partial<Record<Width, T>>>;

export interface Dates {
  months: ByContext<string[]>;
  days: ByContext<string[]>;
  eras: Partial<Record<Width, string[]>>;
  dayPeriods: Partial<Record<Width, Record<string, string>>>;
  /** For each hour of the day, the period that it is in, such as `morning1`. */
  periodOfHour: string[];
  hasNoon: boolean;
  dateFormats: Record<Style, string>;
  timeFormats: Record<Style, string>;
  /** How a date is joined to a time. */
  dateTimeFormats: Record<Style, string>;
  /** Patterns by skeleton. */
  availableFormats: Record<string, string>;
  /** The skeletons whose patterns are the region's own. The first wins a tie, also with the language's. */
  regionalFormats: string[];
  /** By field, how to add one that no pattern has. */
  appendItems: Record<string, string>;
  hourCycle: HourCycle;
  calendar: string;
  numberingSystem: string;
  digits: string;
  decimal: string;
}

/** The standard name, then the daylight one. Either may be empty. */
export type ZoneName = Partial<Record<'long' | 'short', string[]>>;

export interface ZoneNames {
  hourFormat: string;
  gmtFormat: string;
  /** By zone or metazone. */
  names: Record<string, ZoneName>;
}

/** What a locale has. Each is read only when it is needed. Those typed `object` are FormatJS's. */
export interface Sections {
  dates: Dates;
  zoneNames: ZoneNames;
  numbers: { nu: string[] };
  currencies: object;
  /** The codes that FormatJS would write wrongly. */
  irregularCurrencies: { codes: string[] };
  relativeTime: object;
  lists: object;
}

/** `locales/LANGUAGE.json`. A section is a list of files in `parts/`: its JSON, and then merge patches to that. */
export type LanguageIndex = Record<string, Record<keyof Sections, number[]> & { plurals: string }>;

export interface MetazoneUse {
  name: string;
  /** When the zone began and ceased to belong to it. */
  from: number;
  to?: number;
  /** The offset that is called daylight time, where the zone database has that the other way round. */
  daylightOffset?: number;
}

/** `zones.json`. */
export interface Zones {
  /** From each name in lower case to CLDR's. */
  canonical: Record<string, string>;
  /** From CLDR's name to the zone database's, where they differ. */
  iana: Record<string, string>;
  metazones: Record<string, MetazoneUse[]>;
}
