// What can be done right now. Keys, the palette and the native menu all run commands from here.

import type { LucideIcon } from '@lucide/svelte';
import { onMount } from 'svelte';
import { anyDialogOpen } from '../design/dialogs';
import { belongsToFocus, isCharacter, keyOf } from './keys';
import { attempt, explain } from './toasts.svelte';
import { TypingDetector } from './typing';

export interface Command {
  id: string;
  title: string;
  icon?: LucideIcon;
  /** One key, or `g` and then a key, as in `g r`. */
  key?: string;
  /** It only moves about: a held key repeats it, and the palette leaves it out. */
  motion?: boolean;
  /** It makes or takes back a decision, so its key does nothing in the middle of typing. */
  decides?: boolean;
  run: () => unknown;
}

export type Offered = Command | false | null | undefined;

const SEQUENCE_MS = 1200;

const typing = new TypingDetector();
let sources: (() => Offered[])[] = [];
let sequenceStarted = -Infinity;

export const present = (commands: Offered[]) => commands.filter((command): command is Command => !!command);

/** Offers commands for as long as the calling component is mounted. */
export function offer(source: () => Offered[]) {
  onMount(() => {
    sources = [...sources, source];
    return () => (sources = sources.filter((other) => other !== source));
  });
}

/** `j`, `k` and the arrows, for a screen's list. */
export const listMotions = (move: (by: number) => void): Command[] =>
  Object.entries({ j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }).map(([key, by]) => ({
    id: `move:${key}`,
    title: by > 0 ? 'Next' : 'Previous',
    key,
    motion: true,
    run: () => move(by),
  }));

/** The latest to be mounted come first, and stand in for earlier ones of the same id. */
export function available() {
  const offered = present([...sources].reverse().flatMap((source) => source()));
  return offered.filter(({ id }, index) => offered.findIndex((other) => other.id === id) === index);
}

export const run = (command: Command) => void attempt(async () => command.run());

export function runById(id: string) {
  const command = available().find((command) => command.id === id);
  if (command && !anyDialogOpen()) run(command);
}

/** The command that a key press names, if shortcuts apply where it was pressed. */
function commandFor(event: KeyboardEvent): Command | undefined {
  let key = keyOf(event);
  if (anyDialogOpen() || key === 'Shift' || (!key.startsWith('mod+') && belongsToFocus(event))) return;
  if (event.timeStamp - sequenceStarted < SEQUENCE_MS) key = `g ${key}`;
  sequenceStarted = key === 'g' ? event.timeStamp : -Infinity;
  return available().find((command) => command.key === key);
}

export function handleKey(event: KeyboardEvent) {
  if (event.key === 'Escape' || event.key === 'Enter') typing.reset();
  if (event.defaultPrevented || event.isComposing) return;
  if (event.key === 'Escape' && belongsToFocus(event) && !anyDialogOpen()) return (event.target as HTMLElement).blur();

  const command = commandFor(event);
  // Space scrolls the page, and `g` starts a sequence.
  const isShortcut = !!command || (!belongsToFocus(event) && [' ', 'g'].includes(event.key));
  const isText = isCharacter(event) && typing.character(event.timeStamp, isShortcut);
  if (!command) return;
  event.preventDefault();
  if (event.repeat && !command.motion) return;
  if (command.decides && isText) explain('That looked like typing, so nothing was decided.');
  else run(command);
}
