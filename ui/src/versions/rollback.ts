import { backend } from '../backend';
import type { ToolDetail } from '../backend/types';
import { reachInWords } from '../permissions/entries';
import { ask } from '../shell/prompt.svelte';
import { toast } from '../shell/toasts.svelte';

export async function askToRollBack({ name, live_version: live }: ToolDetail, version: string) {
  const { effective_permissions: permissions, granted } = await backend.call('tool', { name, version });
  const reach = reachInWords(permissions, granted);
  ask({
    title: `Make ${name} ${version} live?`,
    body: `The next call runs ${version}. ${live} is kept, and you can return to it.\n${version} ${reach.length ? 'may:' : 'has no permissions.'}`,
    quote: reach.join('\n'),
    action: 'Make live',
    async submit() {
      await backend.call('rollback', { name, version });
      toast(`${name} ${version} is live`);
    },
  });
}
