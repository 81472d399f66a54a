<!-- Tests run on an approved version. This says so where a newer edit could be taken for what was tested. -->
<script lang="ts">
  import type { Version } from '../backend/types';
  import Notice from '../design/Notice.svelte';
  import { liveOpenProposals } from '../library/proposed';
  import { to } from '../shell/route';

  let { tool, version }: { tool: string; version: Version } = $props();

  const proposalOf = liveOpenProposals();
  const proposal = $derived(proposalOf(tool));
</script>

{#if proposal}
  <Notice tone={proposal.state === 'failed' ? 'warn' : 'neutral'}>
    <b>These tests ran on the approved version, {version}.</b>
    A newer edit {proposal.state === 'failed' ? 'failed its checks' : 'has checks of its own'}.
    {#snippet actions()}<a class="button compact" href={to.review(proposal.id)}>
        Open proposal {proposal.id}
      </a>{/snippet}
  </Notice>
{/if}
