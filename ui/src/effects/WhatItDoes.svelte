<!-- What a version did on each of its examples, the gravest first. -->
<script lang="ts">
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import Zap from '@lucide/svelte/icons/zap';
  import type { Review } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Few from '../design/Few.svelte';
  import { count } from '../text/units';
  import { heaviestFirst } from './describe';
  import { withExamples } from './examples';
  import ObservedCall from './ObservedCall.svelte';

  let { review, first = 2 }: { review: Review; first?: number } = $props();

  const rows = $derived(heaviestFirst(withExamples(review.effects, review.functions), ({ call }) => call.effects));
  const none = $derived(rows.every(({ call }) => !call.effects.length && !call.missing_fixture));
  const examples = $derived(count(rows.length, 'example'));
</script>

{#if !review.effects_observed}
  <Card icon={EyeOff} title="What it does is not known" note="its code was not run, or an older release checked it" />
{:else if !rows.length}
  <Card icon={EyeOff} title="What it does is not known" note="no example was run" />
{:else}
  <Card
    icon={Zap}
    title="What it does"
    note={none ? `it writes, sends and calls nothing in ${examples}` : `in ${examples}, run on fixtures`}
  >
    <Few items={rows} {first}>
      {#snippet row({ call, example })}<ObservedCall {call} {example} sayNone={!none} />{/snippet}
    </Few>
  </Card>
{/if}
