<!-- Explains the lock, in a card that has private calls. -->
<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';

  let { calls }: { calls: { private: boolean }[] } = $props();
</script>

{#if calls.some((call) => call.private)}
  <span class="row muted small" title="It is a recorded call, or was made from one. No agent is shown it.">
    <Lock />Private: shown to people only
  </span>
{/if}

<style>
  span {
    flex: none;
    gap: 4px;
    padding-right: 6px;
  }
</style>
