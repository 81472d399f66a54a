<script lang="ts">
  import { backend } from '../backend';
  import type { ProposalSummary } from '../backend/types';
  import Few from '../design/Few.svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import { actionHistory } from '../shell/history.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { report } from '../shell/toasts.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import { hasUnsentWork } from './drafts.svelte';
  import FlagBadge from './FlagBadge.svelte';
  import { tonedFlags } from './flags';
  import type { Queue } from './queue.svelte';
  import { batchAction } from './undo';

  let { rows, queue, onclose }: { rows: ProposalSummary[]; queue: Queue; onclose: () => void } = $props();

  // Whatever is flagged must not be among those left for "Show more".
  const warnings = (row: ProposalSummary) => row.flags.length + Number(hasUnsentWork(row));
  const flaggedFirst = $derived([...rows].sort((a, b) => warnings(b) - warnings(a)));

  async function submit() {
    const outcomes = await backend.call('approve_many', { items: rows.map(({ id, digest }) => ({ id, digest })) });
    const approved = rows.filter((_, index) => !outcomes[index]?.error);
    for (const { id, updated_at } of approved) {
      queue.settle({ id, state: 'approved', updated_at: updated_at + 1 });
    }
    queue.clearTicks();
    if (approved.length) actionHistory.record(batchAction(approved), `Approved ${count(approved.length, 'tool')}`);
    for (const { name, error } of outcomes) {
      if (error) report({ message: `${name} was not approved: ${error.message}`, hint: error.hint });
    }
    const { route } = router;
    if (route.screen === 'review' && approved.some(({ id }) => id === route.id)) router.replace(to.review());
  }
</script>

<FormDialog title="Approve {count(rows.length, 'tool')}?" action="Approve" width={560} confirmation {submit} {onclose}>
  <p class="soft">None has any permission. One that has changed since you ticked it is left in the queue.</p>
  <div class="card">
    <Few items={flaggedFirst} first={12}>
      {#snippet row(row)}
        <div class="row">
          <b>{row.tool}</b>
          <span class="grow truncate muted"><Text of={row.description} /></span>
        </div>
        {#if warnings(row)}
          <div class="row wrapping warnings">
            {#each tonedFlags(row) as flag, index (index)}<FlagBadge {flag} />{/each}
            {#if hasUnsentWork(row)}<span class="badge warn">Leaves out your unsent comments or edits</span>{/if}
          </div>
        {/if}
      {/snippet}
    </Few>
  </div>
</FormDialog>

<style>
  .warnings {
    gap: 4px;
    margin-top: 4px;
  }
</style>
