<!-- The oldest of these held calls, to be answered where it was started or is being watched. -->
<script lang="ts">
  import Hand from '@lucide/svelte/icons/hand';
  import type { HeldCall } from '../backend/types';
  import Card from '../design/Card.svelte';
  import PlannedEffects from '../effects/PlannedEffects.svelte';
  import { argumentList } from '../text/json';
  import Clipped from '../text/Clipped.svelte';
  import Text from '../text/Text.svelte';
  import HeldAnswers from './HeldAnswers.svelte';
  import TimeLeft from './TimeLeft.svelte';
  import { intentOf } from './wording';

  let { calls }: { calls: HeldCall[] } = $props();
</script>

{#each calls.slice(0, 1) as call (call.id)}
  <Card tone="warn" icon={Hand} title="It waits for you" note={calls.length > 1 ? `1 of ${calls.length}` : undefined}>
    <div class="card-row stack" style:--gap="8px">
      <p class="wrap">
        <code><Clipped of="{call.tool}({argumentList(call.args)})" at={120} /></code>
        wants to <Text of={intentOf(call.effects)} />.
      </p>
      <PlannedEffects effects={call.effects} />
    </div>
    <div class="card-row row wrapping answers">
      <span class="expiry muted small">Expires in <TimeLeft until={call.expires_at} /></span>
      <HeldAnswers {call} />
    </div>
  </Card>
{/each}

<style>
  .answers {
    justify-content: flex-end;
  }

  .expiry {
    flex: 1 0 auto;
  }
</style>
