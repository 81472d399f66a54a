<!-- Marks a permission that this library gave to a tool or took from it, whatever the tool declares. -->
<script lang="ts">
  import type { Permission } from '../backend/types';
  import { includes, type Overrides } from './entries';

  let { entry, overrides }: { entry: Permission; overrides: Overrides } = $props();
</script>

{#if includes(overrides.granted, entry)}
  <span class="badge accent">Granted here</span>
{:else if includes(overrides.revoked, entry)}
  <span class="badge neutral">Revoked here</span>
{/if}
