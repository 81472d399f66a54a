import type { Command } from './commands.svelte';
import { Cooldown } from './cooldown';
import { explain } from './toasts.svelte';

export interface Guard {
  readonly ready: boolean;
  /** The command as a decision, which does nothing while the guard is not ready. */
  protect(command: Command): Command;
}

/**
 * Refuses decisions until their subject has been on the screen a moment.
 * The wait starts again whenever `subject` changes, and does not end while it is null.
 */
export function guardDecisions(noun: string, subject: () => unknown): Guard {
  let ready = $state(false);
  const cooldown = new Cooldown((now) => (ready = now));
  const shown = $derived(subject());

  $effect(() => {
    if (shown === null) return;
    // From the frame that draws it: a slow or hidden window has shown nothing yet.
    const frame = requestAnimationFrame(() => cooldown.restart());
    return () => {
      cancelAnimationFrame(frame);
      cooldown.stop();
    };
  });

  return {
    get ready() {
      return ready;
    },
    protect: (command) => ({
      ...command,
      decides: true,
      run: () => (cooldown.attempt() ? command.run() : explain(`This ${noun} has only just appeared. Read it first.`)),
    }),
  };
}
