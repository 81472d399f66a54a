// Taking a tool out of the library, and erasing a tool or a proposal for good.

import type { Erased, ProposalId } from '../backend/types';
import { forgetDrafts } from '../review/drafts.svelte';
import { callWithConfirmation } from '../shell/confirmations.svelte';
import { actionHistory } from '../shell/history.svelte';
import { keep, toast } from '../shell/toasts.svelte';
import { bytes, count } from '../text/units';

function reportErased(what: string, { runs, freed_bytes: freed, copies }: Erased) {
  actionHistory.record({ name: `erasing ${what}` });
  const message = `Erased ${what}${runs ? ` and ${count(runs, 'run')}` : ''}${freed ? `, which freed ${bytes(freed)}` : ''}`;
  if (!copies.length) return toast(message);
  keep({ kind: 'warning', message, hint: `Older copies of the database may still hold it:\n${copies.join('\n')}` });
}

export async function eraseTool(name: string) {
  reportErased(name, await callWithConfirmation('erase_tool', { name }));
  forgetDrafts(({ tool }) => tool === name);
}

export async function eraseProposal(id: ProposalId) {
  reportErased(`proposal ${id}`, await callWithConfirmation('erase_proposal', { id }));
  forgetDrafts((draft) => draft.id === id);
}

export async function removeTool(name: string) {
  await callWithConfirmation('remove_tool', { name });
  actionHistory.record({ name: `removing ${name}` }, `Removed ${name}`);
}
