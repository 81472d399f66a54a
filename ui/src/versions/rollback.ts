import { backend } from '../backend';
import type { ToolDetail } from '../backend/types';
import { reachInWords } from '../permissions/entries';
import { ask } from '../shell/prompt.svelte';
import { toast } from '../shell/toasts.svelte';
import { makeLive, setEnabled } from '../tool/actions';

export async function askToRollBack(tool: ToolDetail, version: string) {
  const { name, live_version: live, enabled } = tool;
  const { effective_permissions: permissions, granted } = await backend.call('tool', { name, version });
  const reach = reachInWords(permissions, granted);
  const effect = enabled
    ? `The next call runs ${version}.`
    : `${name} is disabled, and stays so. Once you enable it, calls run ${version}.`;
  ask({
    title: `Make ${name} ${version} live?`,
    body: `${effect} ${live} is kept, and you can return to it.\n${version} ${reach.length ? 'may:' : 'has no permissions.'}`,
    quote: reach.join('\n'),
    action: 'Make live',
    async submit() {
      const now = await makeLive(tool, version);
      if (now.enabled) return toast(`${name} ${version} is live`);
      const enable = () => setEnabled(name, true);
      toast(`${name} is now at ${version}, but it is disabled`, { title: 'Enable', run: enable });
    },
  });
}
