<!-- One held call: who makes it, and exactly what it is about to do. -->
<script lang="ts">
  import Hand from '@lucide/svelte/icons/hand';
  import type { HeldCall } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Notice from '../design/Notice.svelte';
  import PlannedEffects from '../effects/PlannedEffects.svelte';
  import { to } from '../shell/route';
  import Ago from '../text/Ago.svelte';
  import Block from '../text/Block.svelte';
  import { pretty } from '../text/json';
  import Text from '../text/Text.svelte';
  import { actorName } from '../text/units';
  import HeldAnswers from './HeldAnswers.svelte';
  import TimeLeft from './TimeLeft.svelte';
  import { askInWords, intentOf } from './wording';

  let { call, onanswered }: { call: HeldCall; onanswered: (id: number) => void } = $props();
</script>

<div class="bar">
  <h2 class="truncate" title={call.tool}>{call.tool}</h2>
  <span class="grow"></span>
  <HeldAnswers {call} shortcuts {onanswered} />
</div>
<div class="scroller">
  <div class="padded stack" style:--gap="14px">
    <div>
      <p class="headline wrap">It wants to <Text of={intentOf(call.effects)} />.</p>
      <p class="dotted muted">
        <span>Called by <b class="soft"><Text of={actorName(call.caller)} /></b></span>
        <span><Ago at={call.asked_at} /></span>
        <span>Expires in <TimeLeft until={call.expires_at} /></span>
        <span><a class="link" href={to.runs(call.run)}>Open the run</a></span>
        {#if !call.is_trial}<span><a class="link" href={to.tool(call.tool)}>Open the tool</a></span>{/if}
      </p>
    </div>
    {#if call.is_trial}
      <Notice tone="warn">
        <b>This is a trial.</b> Its code is not approved, and what you allow happens for real.
      </Notice>
    {/if}
    <Card tone="warn" icon={Hand} title="If you allow it" note="none of this has happened yet">
      <div class="card-row"><PlannedEffects effects={call.effects} /></div>
    </Card>
    <div class="field">
      <h3>Arguments</h3>
      <Block label="Arguments" of={pretty(call.args)} />
    </div>
    <p class="muted small">
      {#if !call.is_trial && call.ask !== 'off'}This tool asks you first, {askInWords(call.ask)}.{/if}
      If nobody answers in time, the call ends without doing this.
    </p>
  </div>
</div>
