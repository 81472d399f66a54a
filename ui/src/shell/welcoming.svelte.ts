// When the welcome takes the place of the review queue.

import { backend } from '../backend';
import type { Overview } from '../backend/types';
import { router } from './router.svelte';
import { attempt } from './toasts.svelte';

export function followWelcome(overview: () => Overview | undefined) {
  /** It is `installing` once the person has added tools from it, which ends the first run but not the welcome. */
  let stage = $state<'unknown' | 'shown' | 'installing' | 'over'>('unknown');
  const atQueue = $derived(router.route.screen === 'review' && router.route.id === null);

  async function dismiss() {
    stage = 'over';
    await backend.call('dismiss_welcome', {});
  }

  $effect.pre(() => {
    const now = overview();
    if (!now || stage === 'over') return;
    if (stage === 'unknown') stage = now.first_run ? 'shown' : 'over';
    // A pack's own pass through the queue must not end it.
    else if (!now.first_run && (stage === 'shown' || !atQueue)) void attempt(dismiss);
  });

  return {
    get shown() {
      return atQueue && (stage === 'shown' || stage === 'installing');
    },
    install: () => void (stage = 'installing'),
    dismiss,
  };
}
