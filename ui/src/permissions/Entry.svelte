<!-- One permission, in words. -->
<script lang="ts">
  import type { Permission } from '../backend/types';
  import Text from '../text/Text.svelte';
  import { isSwitch, verbOf } from './entries';
  import { ICONS } from './icons';

  let { of }: { of: Permission } = $props();
  const Icon = $derived(ICONS[of.kind]);
</script>

<span class="row top grow">
  <Icon class="muted" />
  <span class="wrap">
    {verbOf(of)}{#if !isSwitch(of.kind)}&nbsp;<b class="mono"><Text of={of.value} /></b>{/if}
  </span>
</span>
