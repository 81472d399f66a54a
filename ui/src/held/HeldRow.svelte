<script lang="ts">
  import type { HeldCall } from '../backend/types';
  import Status from '../design/Status.svelte';
  import { to } from '../shell/route';
  import Text from '../text/Text.svelte';
  import { actorName } from '../text/units';
  import TimeLeft from './TimeLeft.svelte';
  import { gistOf } from './wording';

  let { call, current }: { call: HeldCall; current: boolean } = $props();
</script>

<div class={['entry row top', { current }]} role="listitem">
  <Status of="waiting" />
  <div class="grow">
    <div class="row">
      <a class="cover grow truncate" href={to.held(call.id)} aria-current={current} tabindex={current ? 0 : -1}>
        <b>{call.tool}</b>
      </a>
      {#if call.is_trial}<span class="muted small">trial</span>{/if}
    </div>
    <p class="truncate soft small"><Text of={gistOf(call.effects).slice(0, 200)} /></p>
    <div class="row muted small">
      <span class="grow truncate"><Text of={actorName(call.caller)} /></span>
      <span><TimeLeft until={call.expires_at} /> left</span>
    </div>
  </div>
</div>

<style>
  .entry {
    height: 72px;
    padding: 8px 12px 0 14px;
  }
</style>
