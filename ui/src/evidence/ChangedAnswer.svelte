<!-- One changed call. Until it is opened its height is bounded, so that no input pushes other evidence off the screen. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import type { ChangedCall, JsonValue } from '../backend/types';
  import Block from '../text/Block.svelte';
  import { spellOut } from '../text/invisible';
  import { argumentList, inline, pretty } from '../text/json';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import { differences, errorOf } from './differences';
  import PrivateMark from './PrivateMark.svelte';

  let { call, named }: { call: ChangedCall; named: boolean } = $props();

  const SOURCES = { example: 'example', recorded: 'real call', generated: 'generated' };
  /** More characters than a row has room for in any window. */
  const ROOM = 400;
  let open = $state(false);
  const parts = $derived(differences(call.before, call.after));
  const args = $derived(argumentList(call.args));
  const label = $derived(open ? 'Show less' : 'Show the whole call');
</script>

{#snippet side(path: string, value: JsonValue | undefined)}
  {const error = $derived(path ? null : errorOf(value))}
  {#if path}<span class="muted"><Text of={path} />:</span>{/if}
  {#if error}
    <span class="bad toned" title={spellOut(error.message)}><Text of={error.code} /></span>
    {#if error.parameter}<span class="muted">in <Text of={error.parameter} /></span>{/if}
  {:else if value === undefined}
    <span class="muted">absent</span>
  {:else}
    <span class="exact"><Text of={inline(value).slice(0, ROOM)} /></span>
  {/if}
{/snippet}

{#snippet whole(title: string, value: JsonValue)}
  <div class="field"><span class="label">{title}</span><Block label={title} of={pretty(value)} /></div>
{/snippet}

<div class="answer">
  <code class="clamped exact">
    <Text of={(named ? `${call.function}(${args})` : args || 'no arguments').slice(0, ROOM)} />
  </code>
  <div class="parts">
    {#each open ? parts : parts.slice(0, 1) as { path, before, after }, index (index)}
      <code class="clamped before soft"><span class="spoken">Before:</span>{@render side(path, before)}</code>
      <span class="muted" aria-hidden="true">→</span>
      <code class="clamped after"><span class="spoken">After:</span>{@render side(path, after)}</code>
    {/each}
  </div>
  <button type="button" class="muted" title={label} aria-expanded={open} onclick={() => (open = !open)}>
    <span class="row">
      {#if call.private}<PrivateMark />{/if}{SOURCES[call.source]}{#if open}<ChevronUp />{:else}<ChevronDown />{/if}
    </span>
    {#if !open && parts.length > 1}<span class="link">{count(parts.length - 1, 'more place')}</span>{/if}
    <span class="spoken">{label}</span>
  </button>
</div>
{#if open}
  <div class="whole">
    {@render whole('Arguments', call.args)}
    {@render whole('Before', call.before)}
    {@render whole('After', call.after)}
  </div>
{/if}

<style>
  .answer {
    display: grid;
    grid-template-columns: minmax(0, min(30%, 320px)) minmax(0, 1fr) 92px;
    align-items: start;
    gap: 12px;
  }

  .clamped {
    position: relative;
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    word-break: break-all;
  }

  .exact {
    white-space: pre-wrap;
  }

  .parts {
    display: grid;
    grid-template-columns: fit-content(48%) auto minmax(0, 1fr);
    align-items: start;
    gap: 2px 12px;
  }

  .before {
    min-width: 13ch;
  }

  .after {
    font-weight: 600;
  }

  button {
    position: relative;
    display: grid;
    justify-items: end;
    font-size: 11px;
    white-space: nowrap;
  }

  button:hover {
    color: var(--text);
  }

  button .row {
    gap: 3px;
  }

  .whole {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    align-items: start;
    gap: 12px;
    margin-top: 8px;
  }
</style>
