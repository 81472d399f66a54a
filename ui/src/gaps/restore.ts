import { backend } from '../backend';
import { to } from '../shell/route';
import { router } from '../shell/router.svelte';
import { toast } from '../shell/toasts.svelte';

export async function restoreGap(id: number) {
  await backend.call('dismiss_gap', { id, dismissed: false });
  router.go(to.gaps(id));
  toast('The gap is back on the list');
}
