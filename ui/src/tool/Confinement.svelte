<!-- For a native tool that this machine cannot confine, or that a person allowed to run without. -->
<script lang="ts">
  import type { ToolDetail } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Notice from '../design/Notice.svelte';
  import { callWithConfirmation } from '../shell/confirmations.svelte';
  import Message from '../text/Message.svelte';

  let { tool }: { tool: ToolDetail } = $props();

  const { name, unconfined, cannot_confine: reason } = $derived(tool);
  const toggle = () => callWithConfirmation('set_unconfined', { name, allowed: !unconfined });
</script>

{#if unconfined || reason !== null}
  <Notice tone={unconfined && reason !== null ? 'bad' : 'warn'}>
    {#if reason === null}
      <b>It may run unconfined.</b> This machine can confine it now, so you can take that back.
    {:else}
      {#if unconfined}
        <b>It runs unconfined,</b> with all of your rights, whatever its permissions say.
      {:else}
        <b>It does not run,</b> because this machine cannot confine it.
      {/if}
      <p class="soft wrap"><Message of={reason} /></p>
    {/if}
    {#snippet actions()}
      <ActionButton compact action={toggle}>
        {unconfined ? 'Require confinement' : 'Let it run unconfined'}
      </ActionButton>
    {/snippet}
  </Notice>
{/if}
