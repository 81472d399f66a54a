<script lang="ts">
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import Hammer from '@lucide/svelte/icons/hammer';
  import { onDestroy, untrack } from 'svelte';
  import { backend } from '../backend';
  import type { GapReport } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Pending from '../design/Pending.svelte';
  import Tabs from '../design/Tabs.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { offer } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { attempt } from '../shell/toasts.svelte';
  import CreationLog from './CreationLog.svelte';
  import Dismissed from './Dismissed.svelte';
  import Unmet from './Unmet.svelte';

  let props: { id: number | null; log: boolean; ask: string } = $props();

  const gaps = liveQuery(() => backend.call('gaps', {}), { on: anyOf('gap', 'proposal'), restMs: 200 });
  const log = liveQuery(() => backend.call('creation_log', {}), { on: anyOf('gap', 'proposal'), restMs: 500 });

  const dismissed = liveQuery(() => backend.call('dismissed_gaps', {}), { on: anyOf('gap'), restMs: 500 });
  let showsDismissed = $state(false);

  // An address only fills the field in: asking records a gap, which Back or a reload must not do again.
  let request = $state(untrack(() => props.ask));
  let answer = $state.raw<{ request: string; report: GapReport } | null>(null);
  let asking = $state(false);
  let field: HTMLInputElement;
  let left = false;
  onDestroy(() => (left = true));

  const tabs = $derived([
    { id: 'unmet', title: 'Unmet', count: gaps.value?.length },
    { id: 'log', title: 'Creation log', count: log.value?.total },
  ] as const);

  $effect(() => {
    if (request && untrack(() => props.ask) === request) field.focus();
  });

  $effect(() => {
    if (props.id !== null || props.log) answer = null;
  });

  async function onsubmit(event: Event) {
    event.preventDefault();
    const asked = request.trim();
    if (!asked) return field.focus();
    if (asking) return;
    asking = true;
    await attempt(async () => {
      const report = await backend.call('detect_gap', { request: asked });
      if (left) return;
      router.replace(to.gaps());
      answer = { request: asked, report };
      field.blur();
    });
    asking = false;
  }

  offer(() => [
    { id: 'ask', title: 'Ask whether a tool is missing', icon: CircleHelp, key: 'i', run: () => field.select() },
    !props.log && { id: 'log', title: 'Show the creation log', icon: Hammer, run: () => router.go(to.creationLog()) },
  ]);
</script>

<div class="bar">
  <h1>Gaps</h1>
  <Tabs
    label="Gaps"
    look="pills"
    {tabs}
    selected={props.log ? 'log' : 'unmet'}
    onselect={(id) => router.go(id === 'log' ? to.creationLog() : to.gaps())}
  />
  {#if dismissed.value?.length}
    <Button kind="quiet" compact onclick={() => (showsDismissed = true)}>{dismissed.value.length} dismissed</Button>
  {/if}
  <form class="row" {onsubmit}>
    <input
      class="input"
      aria-label="A task"
      aria-keyshortcuts="i"
      placeholder="Describe a task, as an agent would be given it"
      autocomplete="off"
      bind:this={field}
      bind:value={request}
    />
    <Button type="submit" busy={asking}>Is a tool missing?</Button>
  </form>
</div>
{#if props.log}
  {#if log.value}<CreationLog log={log.value} />{:else}<Pending failure={log.failure} retry={log.refresh} />{/if}
{:else if gaps.value}
  <Unmet gaps={gaps.value} id={props.id} {answer} />
{:else}
  <Pending failure={gaps.failure} retry={gaps.refresh} />
{/if}

{#if showsDismissed}<Dismissed gaps={dismissed.value ?? []} onclose={() => (showsDismissed = false)} />{/if}

<style>
  h1 {
    margin-right: 10px;
  }

  form {
    flex: 1;
    max-width: 600px;
    margin-left: auto;
  }
</style>
