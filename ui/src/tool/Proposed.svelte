<!-- Leads from a tool to its next version, if one is proposed. -->
<script lang="ts">
  import type { ProposalId } from '../backend/types';
  import Notice from '../design/Notice.svelte';
  import { liveOpenProposals } from '../library/proposed';
  import { to } from '../shell/route';

  let { id, tool }: { id: ProposalId; tool: string } = $props();

  const proposalOf = liveOpenProposals();
  const failed = $derived(proposalOf(tool)?.state === 'failed');
</script>

<Notice tone={failed ? 'warn' : 'accent'}>
  {failed ? 'A new version failed its checks. Calls still go to this one.' : 'A new version is proposed.'}
  {#snippet actions()}<a class="button compact" href={to.review(id)}>{failed ? 'See why' : 'Review it'}</a>{/snippet}
</Notice>
