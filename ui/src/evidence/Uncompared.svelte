<script lang="ts">
  import type { UncomparedCall } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Few from '../design/Few.svelte';
  import Clipped from '../text/Clipped.svelte';
  import { argumentList } from '../text/json';
  import { count } from '../text/units';
  import PrivateMark from './PrivateMark.svelte';
  import PrivateNote from './PrivateNote.svelte';

  let { calls }: { calls: UncomparedCall[] } = $props();
</script>

{#if calls.length}
  <Card title="{count(calls.length, 'call')} could not be compared">
    {#snippet actions()}<PrivateNote {calls} />{/snippet}
    <Few items={calls}>
      {#snippet row(call)}
        <div class="row top">
          <p class="grow mono wrap"><Clipped of="{call.function}({argumentList(call.args)})" at={140} /></p>
          {#if call.private}<PrivateMark />{/if}
        </div>
        <p class="muted small wrap"><Clipped message of={call.reason} /></p>
      {/snippet}
    </Few>
  </Card>
{/if}
