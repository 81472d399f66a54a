<script lang="ts">
  import BookmarkPlus from '@lucide/svelte/icons/bookmark-plus';
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import Square from '@lucide/svelte/icons/square';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { backend } from '../backend';
  import type { RunControl, RunId } from '../backend/types';
  import Answer from '../call/Answer.svelte';
  import KeepDialog from '../call/KeepDialog.svelte';
  import CommandButtons from '../design/CommandButtons.svelte';
  import Notice from '../design/Notice.svelte';
  import Pending from '../design/Pending.svelte';
  import { toneOf } from '../design/status';
  import DryRunEffects from '../effects/DryRunEffects.svelte';
  import RunEffects from '../effects/RunEffects.svelte';
  import { sharedHeldCalls } from '../held/calls.svelte';
  import HeldCard from '../held/HeldCard.svelte';
  import { concerns } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { offer, present } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import Block from '../text/Block.svelte';
  import { pretty } from '../text/json';
  import { isUnderWay, KINDS, STATES, stoppedBefore } from './kinds';
  import { returnsOf } from './returns';
  import RevertDialog from './RevertDialog.svelte';
  import RunFigures from './RunFigures.svelte';
  import TestedVersion from './TestedVersion.svelte';
  import Timeline from './Timeline.svelte';

  let { id, tool }: { id: RunId; tool: string } = $props();

  let keeping = $state<RunId | null>(null);
  let reverting = $state<RunId | null>(null);
  const held = sharedHeldCalls();
  const query = liveQuery(() => backend.call('run', { id }), { on: (change) => concerns(change, 'run', id) });
  const run = $derived(query.value);
  const returns = liveQuery(async () => (run ? returnsOf(run) : null), { on: () => false });

  const commands = $derived.by(() => {
    if (!run) return [];
    const { id, state, kind } = run;
    const control = (control: RunControl) => () => backend.call('control_run', { id, control });
    const again = async () => router.go(to.runs(await backend.call('rerun', { id }), tool));
    const repeatable =
      !isUnderWay(run) && (kind === 'check' || kind === 'test' || (kind === 'call' && run.args !== null));
    return present([
      state === 'running' && { id: 'pause', title: 'Pause', icon: Pause, key: 'p', run: control('pause') },
      state === 'paused' && { id: 'pause', title: 'Resume', icon: Play, key: 'p', run: control('resume') },
      isUnderWay(run) && { id: 'stop', title: 'Stop', icon: Square, key: 's', run: control('stop') },
      run.revert === 'available' && { id: 'revert', title: 'Revert', icon: Undo2, run: () => (reverting = id) },
      repeatable &&
        kind === 'call' && { id: 'keep', title: 'Keep as an example', icon: BookmarkPlus, run: () => (keeping = id) },
      repeatable && { id: 'rerun', title: 'Run again', icon: RotateCw, run: again },
    ]);
  });

  offer(() => (run?.id === id ? commands : []));
</script>

{#if !run || (query.failure && run.id !== id)}
  <Pending failure={query.failure} retry={query.refresh} />
{:else}
  <div class="bar">
    <h2 class="truncate">{KINDS[run.kind]} of {run.tool}</h2>
    <span class="badge {toneOf(run.state)}" role="status">{STATES[run.state]}</span>
    <span class="grow"></span>
    <CommandButtons {commands} />
  </div>
  {#key run.id}
    <div class="scroller">
      <div class="padded stack" style:--gap="16px">
        <RunFigures {run} />
        {#if run.kind === 'test' && run.version}<TestedVersion tool={run.tool} version={run.version} />{/if}
        <HeldCard calls={held.value?.filter((call) => call.run === run.id) ?? []} />
        {#if run.revert === 'reverted'}
          <Notice tone="neutral"><b>Reverted.</b> The files that it changed were put back.</Notice>
        {/if}
        {#if run.args !== null}
          <div class="field">
            <h3>Arguments</h3>
            <Block label="Arguments" of={pretty(run.args)} />
          </div>
        {:else if !run.recorded}
          <p class="muted">Its arguments, result, output and accesses were not recorded, or have been erased.</p>
        {:else if run.function !== null && !isUnderWay(run)}
          <p class="muted">Its arguments were too large to keep.</p>
        {/if}
        {#if run.result}
          <Answer
            result={run.result}
            returns={returns.value ?? null}
            dry={run.kind === 'dry_run'}
            stopped={stoppedBefore(run) !== null}
            logs={!run.events.some(({ event }) => event.type === 'output')}
          />
        {:else if run.recorded && run.function !== null && !isUnderWay(run)}
          <p class="muted">
            {run.state === 'stopped'
              ? 'It was stopped before it answered.'
              : 'Its result was too large to keep. The caller was given it.'}
          </p>
        {/if}
        {#if run.kind === 'dry_run' && run.effects && !isUnderWay(run)}
          <DryRunEffects effects={run.effects} stoppedBefore={stoppedBefore(run)} />
        {:else if run.kind === 'call' || run.kind === 'trial' || run.effects?.length}
          <RunEffects effects={run.effects} underWay={isUnderWay(run)} />
        {/if}
        {#if run.revert === 'too_large'}
          <p class="muted">It cannot be reverted, because what it replaced was too large to keep.</p>
        {:else if run.revert === 'not_kept'}
          <p class="muted">It cannot be reverted, because what it replaced was not kept, or is kept no longer.</p>
        {/if}
        <Timeline events={run.events} underWay={isUnderWay(run)} />
      </div>
    </div>
  {/key}
{/if}
{#if keeping !== null}<KeepDialog run={keeping} onclose={() => (keeping = null)} />{/if}
{#if reverting !== null}<RevertDialog run={reverting} onclose={() => (reverting = null)} />{/if}
