<!-- The secrets that a proposal needs and that this library lacks. -->
<script lang="ts">
  import Button from '../design/Button.svelte';
  import Notice from '../design/Notice.svelte';
  import SecretDialog from '../settings/SecretDialog.svelte';
  import Text from '../text/Text.svelte';

  let { names, onset }: { names: string[]; onset: () => void } = $props();
  let setting = $state<string | null>(null);
</script>

{#each names as name (name)}
  <Notice tone="warn">
    <b>The secret <code><Text of={name} /></code> is not set.</b> Real calls need it.
    {#snippet actions()}<Button compact aria-label="Set it: {name}" onclick={() => (setting = name)}>
        Set it
      </Button>{/snippet}
  </Notice>
{/each}
{#if setting}<SecretDialog known={setting} onset={async () => onset()} onclose={() => (setting = null)} />{/if}
