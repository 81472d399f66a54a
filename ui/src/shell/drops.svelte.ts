// What becomes of files that are dropped on the desktop window, where a screen has its own use for them.

import type { LucideIcon } from '@lucide/svelte';
import { onMount } from 'svelte';

export interface DropTarget {
  icon: LucideIcon;
  title: string;
  about: string;
  /** The label of its own dialog, if it still takes drops while that is open. */
  dialog?: string;
  take: (paths: string[]) => unknown;
}

export const drops = $state<{ target: DropTarget | null }>({ target: null });

/** Takes the drops for as long as the calling component is mounted. */
export function takeDrops(target: DropTarget) {
  onMount(() => {
    drops.target = target;
    return () => (drops.target = null);
  });
}
