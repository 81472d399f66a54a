<!-- Says on every other screen that a call waits. At the foot, it moves no button under the pointer. -->
<script lang="ts">
  import Hand from '@lucide/svelte/icons/hand';
  import type { HeldCall } from '../backend/types';
  import { to } from '../shell/route';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import { intentOf } from './wording';

  let { calls }: { calls: HeldCall[] } = $props();
  const [oldest] = $derived(calls);
</script>

<div role="status" aria-label="Calls that wait">
  {#if oldest}
    <a class="footnote row warn" href={to.held(oldest.id)}>
      <Hand />
      <b>{count(calls.length, 'call waits', 'calls wait')} for you.</b>
      <span class="truncate soft">{oldest.tool} wants to <Text of={intentOf(oldest.effects)} />.</span>
      <span class="button compact">Answer</span>
    </a>
  {/if}
</div>

<style>
  div,
  b {
    flex: none;
  }

  a {
    border-color: var(--edge);
    background: var(--tint);
    color: var(--tone);
    font-size: 13px;
    outline-offset: -2px;
  }
</style>
