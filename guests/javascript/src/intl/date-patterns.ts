/**
 * Finds a locale's pattern, such as `MMM d, y`, for a skeleton, such as `yMMMd`, by the rules of UTS 35.
 * Where those leave a choice, this makes the one that ICU makes, since that is Node's answer.
 */

import { unsupported } from '../errors.ts';
import type { Dates, Style } from './schema.ts';

/** By the index of its field, each run of one letter. */
type Skeleton = Map<number, string>;

interface Candidate {
  skeleton: Skeleton;
  pattern: string;
  /** Whether the data gave the skeleton, and so meant the pattern's lengths. */
  declared: boolean;
}

/** The letters of each field, from the largest unit to the smallest. */
const FIELDS = ['G', 'yY', 'Q', 'ML', 'w', 'W', 'Ec', 'D', 'F', 'd', 'aB', 'hKHk', 'm', 's', 'S', 'vzO'];
const fieldOf = (run: string) => FIELDS.findIndex((letters) => letters.includes(run.charAt(0)));
const [MONTH, WEEKDAY, PERIOD, HOUR, MINUTE, SECOND, FRACTION] = [3, 6, 10, 11, 12, 13, 14];
/** How far a letter is from the first of its field. */
const REMOTENESS: Record<string, number> = { Y: 1, L: 1, c: 2, B: 3, K: 1, H: 10, k: 11, v: 2, O: 1 };
const EXTRA_FIELD = 0x10000;
const MISSING_FIELD = 0x1000;

export const PATTERN_TOKEN = /'(?:[^']|'')*'|([a-zA-Z])\1*|[^a-zA-Z']+/g;
export const isField = (token: string) => /^[a-zA-Z]/.test(token);

function isNumeric(run: string): boolean {
  return /^([yYwWDFdhKHkmsS]+|[QMLc]{1,2})$/.test(run);
}

/** Places a run on a line, so that those which look alike are near each other. */
function position(run: string): number {
  const remoteness = 0x10 * (REMOTENESS[run.charAt(0)] ?? 0);
  if (isNumeric(run)) return 0x100 + remoteness + run.length;
  return -0x100 - remoteness - ({ 4: 4, 5: 1, 6: 2 }[run.length] ?? 3);
}

function toSkeleton(pattern: string): Skeleton {
  const runs = (pattern.match(PATTERN_TOKEN) ?? []).filter(isField);
  const skeleton = new Map(runs.map((run) => [fieldOf(run), run]));
  if (skeleton.has(MINUTE) && skeleton.has(FRACTION) && !skeleton.has(SECOND)) skeleton.set(SECOND, 's');
  const hour = skeleton.get(HOUR) ?? '';
  if (/[Hk]/.test(hour)) skeleton.delete(PERIOD);
  else if (hour && !skeleton.has(PERIOD)) skeleton.set(PERIOD, 'a');
  return new Map([...skeleton].sort(([a], [b]) => a - b));
}

const nameOf = (skeleton: Skeleton) => [...skeleton.values()].join('');
/** The skeleton without the lengths that only pad. */
const baseOf = (skeleton: Skeleton) =>
  [...skeleton.values()].map((run) => (isNumeric(run) || /^[GEaBz]{1,3}$/.test(run) ? run[0] : run)).join('');
const maskOf = (fields: number[]) => fields.reduce((mask, field) => mask | (1 << field), 0);

function candidatesOf({ dateFormats, timeFormats, availableFormats, regionalFormats }: Dates): Candidate[] {
  const found = new Map<string, Candidate>();
  const bases = new Set<string>();
  for (const pattern of [...'GyQMwWEDFdaHmsSv', ...Object.values(dateFormats), ...Object.values(timeFormats)]) {
    const skeleton = toSkeleton(pattern);
    if (!bases.has(baseOf(skeleton))) found.set(nameOf(skeleton), { skeleton, pattern, declared: false });
    bases.add(baseOf(skeleton));
  }
  for (const name of [...regionalFormats, ...Object.keys(availableFormats).sort()]) {
    const skeleton = toSkeleton(name);
    if (found.get(nameOf(skeleton))?.declared) continue;
    found.set(nameOf(skeleton), { skeleton, pattern: availableFormats[name] ?? '', declared: true });
  }
  const initial = ({ skeleton }: Candidate) => nameOf(skeleton).charCodeAt(0);
  return [...found.values()].sort((a, b) => initial(a) - initial(b));
}

/** Puts patterns in the places of `{0}` and `{1}`. */
export function joinPatterns(template: string, ...patterns: string[]): string {
  return template.replace(/\{(\d)\}/g, (_, index: string) => patterns[Number(index)] ?? '');
}

const candidateLists = new WeakMap<Dates, Candidate[]>();

class Matcher {
  private readonly candidates: Candidate[];

  constructor(
    private readonly dates: Dates,
    private readonly wanted: Skeleton,
  ) {
    this.candidates = candidateLists.get(dates) ?? candidatesOf(dates);
    candidateLists.set(dates, this.candidates);
  }

  pattern(): string {
    const fields = [...this.wanted.keys()];
    const whole = this.nearest(fields);
    if (whole.missing.length === 0) return this.adjust(whole.candidate);
    const date = this.assemble(fields.filter((field) => field < PERIOD));
    const time = this.assemble(fields.filter((field) => field >= PERIOD));
    return date && time ? joinPatterns(this.dates.dateTimeFormats[this.dateStyle()], time, date) : date || time;
  }

  private dateStyle(): Style {
    const length = this.wanted.get(MONTH)?.length;
    if (length === 4) return this.wanted.has(WEEKDAY) ? 'full' : 'long';
    return length === 3 ? 'medium' : 'short';
  }

  private nearest(fields: number[]): { candidate: Candidate; missing: number[] } {
    let best = { candidate: this.candidates[0] as Candidate, missing: fields, distance: Infinity };
    for (const candidate of this.candidates) {
      const missing = fields.filter((field) => !candidate.skeleton.has(field));
      let distance = missing.length * MISSING_FIELD;
      for (const [field, run] of candidate.skeleton) {
        const wanted = fields.includes(field) ? this.wanted.get(field) : undefined;
        distance += wanted ? Math.abs(position(wanted) - position(run)) : EXTRA_FIELD;
      }
      if (distance < best.distance || (distance === best.distance && maskOf(missing) > maskOf(best.missing))) {
        best = { candidate, missing, distance };
      }
    }
    return best;
  }

  /** Takes the nearest pattern, and appends the field that it lacks. */
  private assemble(fields: number[]): string {
    if (fields.length === 0) return '';
    const first = this.nearest(fields);
    let pattern = this.adjust(first.candidate);
    let { missing } = first;
    if (missing.includes(FRACTION) && fields.includes(SECOND) && !missing.includes(SECOND)) {
      const fraction = this.dates.decimal + (this.wanted.get(FRACTION) ?? '');
      pattern = pattern.replace(PATTERN_TOKEN, (token) => (token[0] === 's' ? token + fraction : token));
      missing = missing.filter((field) => field !== FRACTION);
    }
    if (missing.length === 0) return pattern;
    const template = missing.length === 1 && this.dates.appendItems[FIELDS[Math.max(...missing)]?.[0] ?? ''];
    if (!template || template.includes('{2}')) {
      throw unsupported(
        'a date or time with a gap in its fields',
        'Ask for neighbouring fields, such as hour and minute.',
      );
    }
    return joinPatterns(template, pattern, this.adjust(this.nearest(missing).candidate));
  }

  /** Gives each field of the pattern the length that was asked for, unless the locale chose another on purpose. */
  private adjust({ pattern, skeleton, declared }: Candidate): string {
    return pattern.replace(PATTERN_TOKEN, (token) => {
      const field = isField(token) ? fieldOf(token) : -1;
      const asked = this.wanted.get(field);
      if (!asked || field === MINUTE || field === SECOND) return token;
      const wanted = asked[0] === 'E' ? asked.padEnd(3, 'E') : asked;
      const offered = skeleton.get(field) ?? '';
      const keepsLength = declared && (offered.length === wanted.length || isNumeric(token) !== isNumeric(offered));
      const letter = [MONTH, WEEKDAY, HOUR].includes(field) || wanted[0] === 'y' ? token : wanted;
      return letter.charAt(0).repeat(keepsLength ? token.length : wanted.length);
    });
  }
}

/** `skeleton` may be a pattern too, whose literals and order are then ignored. */
export function bestPattern(dates: Dates, skeleton: string): string {
  return new Matcher(dates, toSkeleton(skeleton)).pattern();
}
