// The calls that wait for a person. The window has one live list of them.

import { createContext } from 'svelte';
import { backend } from '../backend';
import type { HeldCall } from '../backend/types';
import { anyOf } from '../live/changes.svelte';
import { liveQuery, type Query } from '../live/query.svelte';

const POLL_MS = 3000;

const [sharedHeldCalls, share] = createContext<Query<HeldCall[]>>();
export { sharedHeldCalls };

/** Keeps the list current, oldest first, and shares it with the components inside the calling one. */
export function followHeldCalls(): Query<HeldCall[]> {
  const load = async () => (await backend.call('held', {})).toSorted((a, b) => a.id - b.id);
  const held = share(liveQuery(load, { on: anyOf('held') }));
  const any = $derived(!!held.value?.length);

  // A process that is killed writes nothing, so no change tells that its call has gone.
  $effect(() => {
    if (!any) return;
    const timer = setInterval(held.refresh, POLL_MS);
    return () => clearInterval(timer);
  });

  return held;
}
