<!-- The calls that wait. Only the person's own answer or choice puts another call in the place of the one shown. -->
<script lang="ts">
  import Hand from '@lucide/svelte/icons/hand';
  import { untrack } from 'svelte';
  import type { HeldCall } from '../backend/types';
  import Empty from '../design/Empty.svelte';
  import Pending from '../design/Pending.svelte';
  import { step } from '../design/step';
  import VirtualList from '../design/VirtualList.svelte';
  import { listMotions, offer } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { sharedHeldCalls } from './calls.svelte';
  import HeldDetail from './HeldDetail.svelte';
  import HeldRow from './HeldRow.svelte';

  let props: { id: number | null } = $props();

  const id = $derived(props.id);
  const held = sharedHeldCalls();
  const calls = $derived(held.value ?? []);
  const shown = $derived(calls.filter((call) => call.id === id));
  let lastShown = $state.raw<HeldCall>();

  function move(by: number) {
    const at = calls.findIndex((call) => call.id === id);
    const call = step(calls, at, by);
    if (call) router.replace(to.held(call.id));
  }

  function moveOn(answered: number) {
    const { route } = router;
    if (route.screen !== 'held' || route.id !== answered) return;
    const others = held.value?.filter((call) => call.id !== answered) ?? [];
    router.replace(to.held((others.find((call) => call.id > answered) ?? others[0])?.id));
  }

  $effect(() => {
    if (id === null && calls.length) untrack(() => move(0));
  });

  $effect(() => {
    if (shown[0]) lastShown = shown[0];
  });

  offer(() => listMotions(move));
</script>

<div class="split">
  <section class="pane" aria-label="Held calls">
    <div class="bar"><h1>Held calls</h1></div>
    {#if !held.value}
      <Pending failure={held.failure} retry={held.refresh} />
    {:else if calls.length}
      <VirtualList items={calls} key={(call) => call.id} rowHeight={72} current={id} aria-label="Held calls">
        {#snippet row(call)}<HeldRow {call} current={call.id === id} />{/snippet}
      </VirtualList>
    {:else}
      <p class="padded muted">None waits.</p>
    {/if}
  </section>
  <section class="pane" aria-label="Held call">
    {#each shown as call (call.id)}
      <HeldDetail {call} onanswered={moveOn} />
    {:else}
      {#if held.value && id !== null}
        <Empty icon={Hand} title="This call no longer waits">
          It was answered elsewhere, ran out of time or was stopped.
          {#snippet actions()}
            {#if lastShown?.id === id}<a class="button" href={to.runs(lastShown.run)}>Open its run</a>{/if}
            {#if calls.length}<a class="button primary" href={to.held()}>Show the next</a>{/if}
          {/snippet}
        </Empty>
      {:else if held.value && !calls.length}
        <Empty icon={Hand} title="No call waits for you">
          A tool that is set to ask you first pauses here before it sends, changes or deletes anything. Set that beside
          Approve, or on the tool’s page.
          {#snippet actions()}<a class="button" href={to.library()}>Open the library</a>{/snippet}
        </Empty>
      {/if}
    {/each}
  </section>
</div>
