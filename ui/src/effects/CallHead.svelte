<!-- The line that names a call, with the button that opens it. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import type { Snippet } from 'svelte';

  let { open = $bindable(), children, aside }: { open: boolean; children: Snippet; aside: Snippet } = $props();
  const label = $derived(open ? 'Show less' : 'Show the whole call');
</script>

<div class="row top">
  <code class="grow">{@render children()}</code>
  <button type="button" class="row muted" title={label} aria-expanded={open} onclick={() => (open = !open)}>
    {@render aside()}{#if open}<ChevronUp />{:else}<ChevronDown />{/if}<span class="spoken">{label}</span>
  </button>
</div>

<style>
  code {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    line-height: 20px;
    overflow-wrap: anywhere;
  }

  button {
    position: relative;
    flex: none;
    gap: 3px;
    height: 20px;
    font-size: 11px;
  }

  button:hover {
    color: var(--text);
  }
</style>
