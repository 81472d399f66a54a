<!-- How two versions differ, in words. -->
<script lang="ts">
  import ListPlus from '@lucide/svelte/icons/list-plus';
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import ShieldMinus from '@lucide/svelte/icons/shield-minus';
  import type { Changes } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Notice from '../design/Notice.svelte';
  import EffectsDiff from '../effects/EffectsDiff.svelte';
  import BehaviourDiff from '../evidence/BehaviourDiff.svelte';
  import Losses from '../evidence/Losses.svelte';
  import Statements from '../evidence/Statements.svelte';
  import Uncompared from '../evidence/Uncompared.svelte';
  import { parseEntry, type Overrides } from '../permissions/entries';
  import Entry from '../permissions/Entry.svelte';
  import OverrideBadge from '../permissions/OverrideBadge.svelte';
  import { count } from '../text/units';

  let { changes, overrides, named }: { changes: Changes; overrides: Overrides; named: boolean } = $props();

  const permissions = $derived([
    { entries: changes.permissions_added, change: 'added', tone: 'warn', icon: ShieldAlert },
    { entries: changes.permissions_removed, change: 'given up', tone: 'neutral', icon: ShieldMinus },
  ] as const);
</script>

{#if !changes.behaviour.length}
  <Notice tone={changes.compared && !changes.effects.length ? 'good' : 'neutral'}>
    {#if changes.compared}
      <b>The same answers</b> on {count(changes.compared, 'call')} run on both versions.
      {changes.effects.length ? 'Their effects differ.' : 'No change was seen in their effects.'}
    {:else}
      No call could be run on both versions.
    {/if}
  </Notice>
{/if}
<EffectsDiff {changes} first={3} />
{#each permissions as { entries, change, tone, icon } (change)}
  {#if entries.length}
    <Card {tone} {icon} title="{count(entries.length, 'permission')} {change}">
      {#each entries.map(parseEntry) as entry, index (index)}<div class="card-row row top">
          <Entry of={entry} /><OverrideBadge {entry} {overrides} />
        </div>{/each}
    </Card>
  {/if}
{/each}
<BehaviourDiff {changes} {named} first={5} />
{#if changes.behaviour.length && !changes.effects.length}
  <Notice tone="good">
    <b>No change of effects</b> was seen on {count(changes.compared, 'call')} run on both versions.
  </Notice>
{/if}
<Losses {changes} />
<Statements icon={ListPlus} title={count(changes.additions.length, 'compatible change')} items={changes.additions} />
<Uncompared calls={changes.not_comparable} />
