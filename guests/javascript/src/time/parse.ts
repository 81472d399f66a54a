/** Reads dates as Node does. The standard fixes only the ISO form, and QuickJS reads the others differently. */

export interface ParsedDate {
  /** The date and time as written, taken as UTC. */
  wall: number;
  /** In minutes east. Undefined for local time. */
  offset: number | undefined;
}

const ISO_DATE = /^(\d{4}(?!\d)|(?!-0{6})[+-]\d{6}(?!\d))(?:-(0[1-9]|1[0-2])(?!\d)(?:-(0[1-9]|[12]\d|3[01])(?!\d))?)?/;
const ISO_TIME = /^T(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(Z|([+-])([01]\d|2[0-3]):?([0-5]\d))?$/i;
const TOKEN = /\d+|\s+|\((?:[^()]|\([^()]*\)?)*\)?|(?:(?!\s)[A-\uffff])+|[^]/g;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const ZONE_HOURS = new Map(
  Object.entries({
    z: 0,
    ut: 0,
    utc: 0,
    gmt: 0,
    edt: -4,
    est: -5,
    cdt: -5,
    cst: -6,
    mdt: -6,
    mst: -7,
    pdt: -7,
    pst: -8,
  }),
);
const CYCLE_YEARS = 400;
const CYCLE = 146_097 * 86_400_000;

const isNumber = (token = '') => /^\d/.test(token);
const isDay = (value: number) => value >= 1 && value <= 31;
const milliseconds = (digits = '') => Number(digits.slice(0, 3).padEnd(3, '0'));

function wallTime(year: number, month: number, day: number, clock: number[]): number {
  const [hour = 0, minute = 0, second = 0, fraction = 0] = clock;
  const inDay =
    hour < 24 ? minute < 60 && second < 60 && fraction < 1000 : hour === 24 && !(minute + second + fraction);
  if (!inDay || month < 1 || month > 12 || !isDay(day)) return NaN;
  // Date.UTC takes the years 0 to 99 to be 1900 to 1999.
  const cycles = year >= 0 && year < 100 ? 1 : 0;
  return Date.UTC(year + cycles * CYCLE_YEARS, month - 1, day, hour, minute, second, fraction) - cycles * CYCLE;
}

/** Collects the parts of a date in any other form. Each `read` method says whether its token can stand there. */
class LooseDate {
  private readonly clock: number[] = [];
  private clockEnded = false;
  private month: number | undefined;
  private meridiem: number | undefined;
  private zone: { sign: number; hours: number; minutes: number | undefined } | undefined;
  private begun: boolean;
  private at = 0;

  constructor(
    private readonly numbers: number[],
    private readonly tokens: string[],
  ) {
    this.begun = numbers.length > 0;
  }

  parse(): ParsedDate | undefined {
    while (this.next !== undefined) if (!this.read(this.take())) return undefined;
    const { numbers, clock, meridiem, zone } = this;
    if (numbers.length === 0 || numbers.length > 3 || clock.length > 4) return undefined;
    const [first = 1, second = 1, third = 1] = numbers;
    let [year, month, day] = isDay(first) ? [third, first, second] : [first, second, third];
    if (this.month) [year, month, day] = isDay(first) ? [second, this.month, first] : [first, this.month, second];
    if (year >= 0 && year < 100) year += year < 50 ? 2000 : 1900;
    if (meridiem !== undefined) {
      const [hour = 0] = clock;
      if (hour > 12) return undefined;
      clock[0] = (hour % 12) + meridiem;
    }
    const offset = zone && zone.sign * (zone.hours * 60 + (zone.minutes ?? 0));
    return { wall: wallTime(year, month, day, clock), offset };
  }

  private get next(): string | undefined {
    return this.tokens[this.at];
  }

  private take(): string {
    return this.tokens[this.at++] ?? '';
  }

  private skip(symbol: string): boolean {
    return this.next === symbol && this.take() === symbol;
  }

  private read(token: string): boolean {
    if (isNumber(token)) return this.readNumber(Number(token));
    if (/^[A-\uffff]/.test(token) && token.trim()) return this.readWord(token.toLowerCase());
    if (token !== '+' && token !== '-') return !(token === ')' && this.begun);
    const inUtc = this.zone?.hours === 0 && this.zone.minutes === 0;
    return inUtc || this.clock.length > 0 ? this.readOffset(token === '+' ? 1 : -1) : !this.begun;
  }

  private clockExpects(value: number): boolean {
    const { length } = this.clock;
    return !this.clockEnded && length > 0 && length < 4 && value < (length === 3 ? 1000 : 60);
  }

  private readNumber(value: number): boolean {
    this.begun = true;
    if (this.skip(':')) {
      this.clock.push(value);
      if (this.skip(':')) return this.clock.push(0) === 2;
      this.skip('.');
      return !this.clockEnded;
    }
    if (this.skip('.') && this.clockExpects(value)) {
      if (!isNumber(this.next)) return false;
      this.clock.push(value, milliseconds(this.take()));
      this.clockEnded = true;
    } else if (this.zone && this.zone.minutes === undefined && value < 60) {
      this.zone.minutes = value;
    } else if (this.clockExpects(value)) {
      this.clock.push(value);
      this.clockEnded = true;
      return /^(\s*|[z+-])$/i.test(this.next ?? '');
    } else {
      this.numbers.push(value);
      this.skip('-');
    }
    return true;
  }

  private readWord(word: string): boolean {
    const month = MONTHS.indexOf(word.slice(0, 3)) + 1;
    const hours = ZONE_HOURS.get(word);
    if ((word === 'am' || word === 'pm') && this.clock.length > 0) {
      this.meridiem = word === 'am' ? 0 : 12;
    } else if (month > 0) {
      this.month = month;
      this.skip('-');
    } else if (hours !== undefined && this.begun) {
      this.zone = { sign: hours < 0 ? -1 : 1, hours: Math.abs(hours), minutes: 0 };
    } else {
      // Words before the first number, such as the day's name, mean nothing.
      return !this.begun && !isNumber(this.next);
    }
    return true;
  }

  private readOffset(sign: number): boolean {
    const digits = isNumber(this.next) ? this.take() : '';
    const value = Number(digits);
    this.begun = true;
    if (this.next === ':') this.zone = { sign, hours: value, minutes: undefined };
    else if (digits.length === 0 || digits.length > 4) return false;
    else if (digits.length <= 2) this.zone = { sign, hours: value, minutes: 0 };
    else this.zone = { sign, hours: Math.floor(value / 100), minutes: value % 100 };
    return true;
  }
}

export function parseDate(text: string): ParsedDate | undefined {
  const [start = '', ...fields] = ISO_DATE.exec(text) ?? [];
  const numbers = fields.filter(Boolean).map(Number);
  const rest = text.slice(start.length);
  if (!start || !/^($|T(?![a-z]))/i.test(rest)) {
    const loose = start && numbers.length < 3 ? rest.replace(/^-/, '') : rest;
    return new LooseDate(numbers, loose.match(TOKEN) ?? []).parse();
  }
  const [year = 0, month = 1, day = 1] = numbers;
  if (!rest) return { wall: wallTime(year, month, day, []), offset: 0 };
  const found = ISO_TIME.exec(rest);
  if (!found) return undefined;
  const [, hour, minute, second = 0, fraction, zone, sign, hours = 0, minutes = 0] = found;
  return {
    wall: wallTime(year, month, day, [Number(hour), Number(minute), Number(second), milliseconds(fraction)]),
    offset: zone ? (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) : undefined,
  };
}
