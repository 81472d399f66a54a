/**
 * `sort` and `toSorted` as TimSort, which is what Node has. The engine's own is a quicksort.
 * The two agree for a consistent comparator, but not for such common ones as `(a, b) => (a.n > b.n ? 1 : -1)`.
 */

import { defineMembers } from './members.ts';

type Compare<T> = (a: T, b: T) => number;

interface Run {
  start: number;
  length: number;
}

/** After this many wins in a row for one run, a merge searches it instead of stepping through it. */
const MIN_GALLOP = 7;

/** How many of the `length` items from `start` are `before`. It searches outwards from `hint`, and then by halves. */
function gallop<T>(items: T[], start: number, length: number, hint: number, before: (item: T) => boolean): number {
  const forwards = before(items[start + hint] as T);
  const limit = forwards ? length - hint : hint + 1;
  let near = 0;
  let far = 1;
  while (far < limit && before(items[start + hint + (forwards ? far : -far)] as T) === forwards) {
    near = far;
    far = far * 2 + 1;
  }
  far = Math.min(far, limit);
  let low = (forwards ? hint + near : hint - far) + 1;
  let high = forwards ? hint + far : hint - near;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (before(items[start + middle] as T)) low = middle + 1;
    else high = middle;
  }
  return high;
}

function minimumRun(length: number): number {
  let remainder = 0;
  for (; length >= 64; length >>= 1) remainder |= length & 1;
  return length + remainder;
}

class TimSort<T> {
  private readonly runs: Run[] = [];
  private minGallop = MIN_GALLOP;

  constructor(
    private readonly items: T[],
    private readonly compare: Compare<T>,
  ) {}

  sort(): void {
    const total = this.items.length;
    const least = minimumRun(total);
    for (let start = 0; start < total;) {
      const sorted = this.findRun(start);
      const length = Math.max(sorted, Math.min(least, total - start));
      this.insert(start, start + sorted, start + length);
      this.runs.push({ start, length });
      this.balance();
      start += length;
    }
    while (this.runs.length > 1) this.mergeSmallerPair();
  }

  /** The length of the run at `start`. One that descends is reversed. */
  private findRun(start: number): number {
    const { items, compare } = this;
    if (start + 1 === items.length) return 1;
    // Unlike `<`, this refuses a comparator that gives a BigInt, as the standard does.
    const descends = Math.sign(compare(items[start + 1] as T, items[start] as T)) < 0;
    let end = start + 2;
    while (end < items.length && compare(items[end] as T, items[end - 1] as T) < 0 === descends) end++;
    if (descends) this.copy(items.slice(start, end).reverse(), 0, start, end - start);
    return end - start;
  }

  /** Adds the items from `next` up to `end` to the sorted ones from `start`. */
  private insert(start: number, next: number, end: number): void {
    const { items, compare } = this;
    for (; next < end; next++) {
      const item = items[next] as T;
      let low = start;
      let high = next;
      while (low < high) {
        const middle = (low + high) >> 1;
        if (compare(item, items[middle] as T) < 0) high = middle;
        else low = middle + 1;
      }
      items.copyWithin(low + 1, low, next);
      items[low] = item;
    }
  }

  private copy(source: T[], from: number, to: number, count: number): void {
    const { items } = this;
    if (source === items) items.copyWithin(to, from, from + count);
    else for (let index = 0; index < count; index++) items[to + index] = source[from + index] as T;
  }

  /** The length of a run, counted from the newest. */
  private lengthAt(depth: number): number {
    return this.runs.at(-1 - depth)?.length ?? Infinity;
  }

  /** Merges until each run is longer than the two after it together. */
  private balance(): void {
    const isLongEnough = (depth: number) =>
      depth >= this.runs.length || this.lengthAt(depth) > this.lengthAt(depth - 1) + this.lengthAt(depth - 2);
    while (this.runs.length > 1) {
      if (!isLongEnough(2) || !isLongEnough(3)) this.mergeSmallerPair();
      else if (this.lengthAt(1) <= this.lengthAt(0)) this.mergeAt(this.runs.length - 2);
      else return;
    }
  }

  private mergeSmallerPair(): void {
    this.mergeAt(this.runs.length - (this.lengthAt(2) < this.lengthAt(0) ? 3 : 2));
  }

  private countBelow(key: T, items: T[], start: number, length: number, hint: number): number {
    const { compare } = this;
    return gallop(items, start, length, hint, (item) => compare(item, key) < 0);
  }

  private countUpTo(key: T, items: T[], start: number, length: number, hint: number): number {
    const { compare } = this;
    return gallop(items, start, length, hint, (item) => !(compare(key, item) < 0));
  }

  /** Merges a run with the next, apart from the items at either end that are in place already. */
  private mergeAt(index: number): void {
    const { items, runs } = this;
    const [left, right] = runs.slice(index) as [Run, Run];
    runs.splice(index, 2, { start: left.start, length: left.length + right.length });
    const middle = right.start;
    const start = left.start + this.countUpTo(items[middle] as T, items, left.start, left.length, 0);
    if (start === middle) return;
    const end = middle + this.countBelow(items[middle - 1] as T, items, middle, right.length, right.length - 1);
    if (end === middle) return;
    if (middle - start <= end - middle) this.mergeForwards(start, middle, end);
    else this.mergeBackwards(start, middle, end);
  }

  private mergeForwards(start: number, middle: number, end: number): void {
    const { items, compare } = this;
    const spare = items.slice(start, middle);
    const last = spare.length - 1;
    let left = 0;
    let right = middle;
    let to = start;
    items[to++] = items[right++] as T;
    merging: while (right < end && left < last) {
      let leftWins = 0;
      let rightWins = 0;
      for (const enough = this.minGallop; leftWins < enough && rightWins < enough;) {
        if (compare(items[right] as T, spare[left] as T) < 0) {
          items[to++] = items[right++] as T;
          rightWins++;
          leftWins = 0;
          if (right === end) break merging;
        } else {
          items[to++] = spare[left++] as T;
          leftWins++;
          rightWins = 0;
          if (left === last) break merging;
        }
      }
      this.minGallop++;
      do {
        this.minGallop = Math.max(1, this.minGallop - 1);
        leftWins = this.countUpTo(items[right] as T, spare, left, spare.length - left, 0);
        this.copy(spare, left, to, leftWins);
        to += leftWins;
        left += leftWins;
        if (left >= last) break merging;
        items[to++] = items[right++] as T;
        if (right === end) break merging;
        rightWins = this.countBelow(spare[left] as T, items, right, end - right, 0);
        this.copy(items, right, to, rightWins);
        to += rightWins;
        right += rightWins;
        if (right === end) break merging;
        items[to++] = spare[left++] as T;
        if (left === last) break merging;
      } while (leftWins >= MIN_GALLOP || rightWins >= MIN_GALLOP);
      this.minGallop++;
    }
    this.copy(items, right, to, end - right);
    this.copy(spare, left, to + end - right, spare.length - left);
  }

  /** Here `left`, `right` and `to` are each one past the next item. */
  private mergeBackwards(start: number, middle: number, end: number): void {
    const { items, compare } = this;
    const spare = items.slice(middle, end);
    let left = middle;
    let right = spare.length;
    let to = end;
    items[--to] = items[--left] as T;
    merging: while (left > start && right > 1) {
      let leftWins = 0;
      let rightWins = 0;
      for (const enough = this.minGallop; leftWins < enough && rightWins < enough;) {
        if (compare(spare[right - 1] as T, items[left - 1] as T) < 0) {
          items[--to] = items[--left] as T;
          leftWins++;
          rightWins = 0;
          if (left === start) break merging;
        } else {
          items[--to] = spare[--right] as T;
          rightWins++;
          leftWins = 0;
          if (right === 1) break merging;
        }
      }
      this.minGallop++;
      do {
        this.minGallop = Math.max(1, this.minGallop - 1);
        leftWins = left - start - this.countUpTo(spare[right - 1] as T, items, start, left - start, left - start - 1);
        to -= leftWins;
        left -= leftWins;
        this.copy(items, left, to, leftWins);
        if (left === start) break merging;
        items[--to] = spare[--right] as T;
        if (right === 1) break merging;
        rightWins = right - this.countBelow(items[left - 1] as T, spare, 0, right, right - 1);
        to -= rightWins;
        right -= rightWins;
        this.copy(spare, right, to, rightWins);
        if (right <= 1) break merging;
        items[--to] = items[--left] as T;
        if (left === start) break merging;
      } while (leftWins >= MIN_GALLOP || rightWins >= MIN_GALLOP);
      this.minGallop++;
    }
    this.copy(items, start, start + right, left - start);
    this.copy(spare, 0, start, right);
  }
}

const engineSort = Array.prototype.sort;

function sort<T>(this: (T | undefined)[], compare?: Compare<T>): unknown {
  if (typeof compare !== 'function' || !Array.isArray(this)) return engineSort.call(this, compare);
  const { length } = this;
  const items: T[] = [];
  let present = 0;
  for (let index = 0; index < length; index++) {
    const item = this[index];
    if (item !== undefined) items.push(item);
    if (item !== undefined || index in this) present++;
  }
  new TimSort(items, compare).sort();
  // Undefined items come after the others, and then the holes.
  for (let index = 0; index < present; index++) this[index] = items[index];
  for (let index = present; index < length; index++) Reflect.deleteProperty(this, index);
  return this;
}

function toSorted<T>(this: T[], compare?: Compare<T>): unknown {
  return sort.call(Array.from(this), compare as Compare<unknown>);
}

export function installSorting(): void {
  defineMembers(Array.prototype, { sort, toSorted });
}
