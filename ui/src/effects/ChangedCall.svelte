<!-- One call on which two versions do different things: what differs, and then what does not. -->
<script lang="ts">
  import type { ChangedEffects, Effect } from '../backend/types';
  import PrivateMark from '../evidence/PrivateMark.svelte';
  import Block from '../text/Block.svelte';
  import { argumentList, pretty } from '../text/json';
  import Text from '../text/Text.svelte';
  import CallHead from './CallHead.svelte';
  import { pairsOf, phrase, weightOf } from './describe';
  import EffectLine from './EffectLine.svelte';
  import EffectList from './EffectList.svelte';
  import Folded from './Folded.svelte';
  import { marksOf, type Marks } from './marks';

  let { call }: { call: ChangedEffects } = $props();

  const SOURCES = { example: 'example', recorded: 'real call, replayed', generated: 'generated' };
  /** More characters than a row has room for in any window. */
  const ROOM = 400;
  let open = $state(false);
  const pairs = $derived(pairsOf(call));
  const unchanged = $derived(call.after.filter((_, at) => !call.differences.some(({ after }) => after === at)));
</script>

{#snippet side(label: string, look: 'before' | 'after', effect: Effect, marks?: Marks)}
  <div class={['side', look, { grave: look === 'after' && weightOf(effect) === 'delete' }]}>
    <span class="label">{label}</span><EffectLine {effect} {marks} />
  </div>
{/snippet}

{#snippet all(title: string, effects: Effect[])}
  <div class="side" role="group" aria-label={title}>
    <span class="label">{title}</span>
    {#if effects.length}<EffectList {effects} first={open ? 20 : 4} />{:else}<p class="muted">No effects</p>{/if}
  </div>
{/snippet}

<div class="stack" style:--gap="3px">
  <CallHead bind:open>
    <Text of="{call.function}({argumentList(call.args).slice(0, ROOM)})" />
    {#snippet aside()}{#if call.private}<PrivateMark />{/if}{SOURCES[call.source]}{/snippet}
  </CallHead>
  {#if pairs.length}
    <div class="stack" style:--gap="2px" style:--indent="111px">
      <Folded items={pairs} first={3} effectOf={({ after }) => after}>
        {#snippet row({ before, after, fields })}
          {#if before && after}
            {@render side('Before', 'before', before, marksOf(before, after, fields, 'before'))}
            {@render side('Now', 'after', after, marksOf(after, before, fields, 'after'))}
          {:else if after}
            {@render side('Now also', 'after', after)}
          {:else if before}
            {@render side('No longer', 'before', before)}
          {/if}
        {/snippet}
      </Folded>
      {#if unchanged.length && !open}
        <div class="side">
          <span class="label">As before</span>
          <span class="same truncate muted small">
            <Text of={unchanged.slice(0, 20).map(phrase).join(', ').slice(0, ROOM)} />
          </span>
        </div>
      {/if}
    </div>
  {:else}
    <p class="soft">It does the same things in another order.</p>
  {/if}
  {#if open || !pairs.length}
    <div class="stack whole" style:--gap="6px">
      {@render all('All before', call.before)}
      {@render all('All now', call.after)}
      {#if open}<div class="side">
          <span class="label">Arguments</span><Block label="Arguments" of={pretty(call.args)} />
        </div>{/if}
    </div>
  {/if}
</div>

<style>
  .side {
    display: grid;
    grid-template-columns: 72px minmax(0, 1fr);
    align-items: start;
    gap: 8px;
    margin-right: -6px;
    padding: 2px 6px 2px 8px;
    border-radius: 5px;
  }

  .label {
    color: var(--muted);
    font-size: 12px;
    font-weight: 500;
  }

  .label,
  .same {
    line-height: 20px;
  }

  .before {
    --mark: var(--line-strong);
    --deletion: var(--text);
    background: var(--sunken);
  }

  .after {
    --mark: var(--warn-line);
    background: var(--warn-tint);
  }

  .after > .label {
    color: var(--warn);
    font-weight: 600;
  }

  .grave {
    --mark: var(--bad-mark);
    background: var(--bad-tint);
  }

  .grave > .label {
    color: var(--bad);
  }

  .whole {
    margin-top: 3px;
    padding-top: 6px;
    border-top: 1px dashed var(--line);
  }
</style>
