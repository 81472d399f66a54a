// What a person does to a live tool, as actions that the history can name and take back.

import { backend } from '../backend';
import { Failure } from '../backend/failure';
import type { Permission, ToolDetail } from '../backend/types';
import { entriesOf, includes, written } from '../permissions/entries';
import { actionHistory } from '../shell/history.svelte';
import { toast } from '../shell/toasts.svelte';

export async function setEnabled(name: string, enabled: boolean) {
  const now = await backend.call('set_enabled', { name, enabled });
  actionHistory.record({
    name: `${enabled ? 'enabling' : 'disabling'} ${name}`,
    preview: () => (enabled ? 'Agents can no longer call it.' : 'Agents can call it again.'),
    async undo() {
      await backend.call('set_enabled', { name, enabled: !enabled });
      toast(`${name} is ${enabled ? 'disabled' : 'enabled'} again`);
    },
  });
  return now;
}

export async function changePermission(tool: ToolDetail, method: 'grant' | 'revoke', entry: Permission) {
  const { name } = tool;
  const before = entriesOf(tool.effective_permissions);
  const after = entriesOf(await backend.call(method, { name, permissions: [entry] }));
  // What really changed: the core rewrites a path, and a grant of what the tool had changes nothing.
  const [fewer, more] = method === 'grant' ? [before, after] : [after, before];
  const permissions = more.filter((entry) => !includes(fewer, entry));
  if (!permissions.length) return;
  const action = `${method === 'grant' ? 'granting' : 'revoking'} ${permissions.map(written).join(', ')} for ${name}`;
  actionHistory.record({
    name: action,
    async undo() {
      await backend.call(method === 'grant' ? 'revoke' : 'grant', { name, permissions });
      toast(`Undid ${action}`);
    },
  });
}

export async function makeLive({ name, live_version: earlier }: ToolDetail, version: string) {
  const now = await backend.call('rollback', { name, version });
  actionHistory.record({
    name: `making ${name} ${version} live`,
    preview: () => `It goes back to ${earlier}.`,
    async undo() {
      const { live_version: live } = await backend.call('tool', { name });
      if (live !== version) throw new Failure('WRONG_STATE', `Nothing was undone, since ${name} is now at ${live}.`);
      await backend.call('rollback', { name, version: earlier });
      toast(`${name} is at ${earlier} again`);
    },
  });
  return now;
}
