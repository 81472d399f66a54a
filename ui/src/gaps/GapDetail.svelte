<!-- One group of unmet requests, and what can be done about it. -->
<script lang="ts">
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import Hammer from '@lucide/svelte/icons/hammer';
  import type { Gap } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import Card from '../design/Card.svelte';
  import Notice from '../design/Notice.svelte';
  import { offer } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import Ago from '../text/Ago.svelte';
  import Clipped from '../text/Clipped.svelte';
  import Text from '../text/Text.svelte';
  import { actorName, count } from '../text/units';
  import Report from './Report.svelte';

  let { gap, oncreate, dismiss }: { gap: Gap; oncreate: () => void; dismiss: () => Promise<void> } = $props();

  const [first = '', ...others] = $derived(gap.requests);

  offer(() => [
    gap.proposal === null && { id: 'create', title: 'Create the tool', icon: Hammer, key: 'c', run: oncreate },
    { id: 'dismiss', title: 'Dismiss the gap', icon: EyeOff, key: 'd', decides: true, run: dismiss },
  ]);
</script>

<div class="bar">
  <h2 class="grow truncate">
    {gap.unknown_tool ? 'Called' : 'Asked for'}
    {gap.count === 1 ? 'once' : count(gap.count, 'time')}
  </h2>
  <ActionButton key="d" action={dismiss}>Dismiss</ActionButton>
  {#if gap.proposal === null}<Button kind="primary" key="c" onclick={oncreate}>Create the tool</Button>{/if}
</div>
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="scroller" tabindex="0" role="group" aria-label="About the gap">
  <div class="padded stack reading">
    {#if gap.proposal !== null}
      <Notice tone="good">
        <b>A tool is proposed for this.</b> The gap closes when that goes live.
        {#snippet actions()}<a class="button compact" href={to.review(gap.proposal)}>Open the proposal</a>{/snippet}
      </Notice>
    {/if}
    <div>
      <p class="headline wrap">
        {#if gap.unknown_tool}There is no tool named <Text of={first} />{:else}“<Clipped of={first} />”{/if}
      </p>
      <p class="dotted muted small">
        <span><b class="soft"><Text of={gap.askers.map(actorName).join(', ')} /></b></span>
        {#if gap.count > 1}<span>First <Ago at={gap.first_at} /></span>{/if}
        <span>{gap.count > 1 ? 'Last ' : ''}<Ago at={gap.last_at} /></span>
      </p>
    </div>
    <Report report={gap.report} />
    {#if others.length}
      <Card title="Also asked as">
        {#each others as request, index (index)}<p class="card-row wrap"><Clipped of={request} /></p>{/each}
      </Card>
    {/if}
  </div>
</div>
