<script lang="ts" module>
  import { SvelteMap } from 'svelte/reactivity';

  /** By a version's digest, so that Back finds the form that was left. */
  const chosen = new SvelteMap<string, number>();
</script>

<script lang="ts">
  import BookmarkPlus from '@lucide/svelte/icons/bookmark-plus';
  import Gauge from '@lucide/svelte/icons/gauge';
  import { backend } from '../backend';
  import { writeJson } from '../backend/json';
  import type { Benchmark, JsonValue, RunId, ToolDetail } from '../backend/types';
  import CallForm from '../call/CallForm.svelte';
  import { typeInWords } from '../call/fields';
  import FunctionPicker from '../call/FunctionPicker.svelte';
  import KeepDialog from '../call/KeepDialog.svelte';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import Card from '../design/Card.svelte';
  import CopyButton from '../design/CopyButton.svelte';
  import Figures from '../design/Figures.svelte';
  import Notice from '../design/Notice.svelte';
  import { phrase } from '../effects/describe';
  import { entriesOf } from '../permissions/entries';
  import { callWithConfirmation } from '../shell/confirmations.svelte';
  import Block from '../text/Block.svelte';
  import Clipped from '../text/Clipped.svelte';
  import { pretty } from '../text/json';
  import Text from '../text/Text.svelte';
  import { bytes, count, duration } from '../text/units';

  let { tool }: { tool: ToolDetail } = $props();

  const permitted = $derived(entriesOf(tool.effective_permissions).length > 0);
  const BENCH_RUNS = 50;
  const STATISTICS = [
    ['Mean', 'mean'],
    ['Median', 'median'],
    ['p95', 'p95'],
    ['p99', 'p99'],
    ['Fastest', 'min'],
    ['Slowest', 'max'],
  ] as const;
  const index = $derived(chosen.get(tool.digest) ?? 0);
  let keeping = $state<RunId | null>(null);
  let measured = $state.raw<{ name: string; figures: Benchmark }>();

  const fn = $derived(tool.manifest_functions[index]);
  const name = $derived(tool.functions[index]?.served_as ?? tool.name);

  async function bench(args: JsonValue) {
    measured = { name, figures: await callWithConfirmation('bench', { name, args, runs: BENCH_RUNS }) };
  }
</script>

<FunctionPicker functions={tool.manifest_functions} bind:index={() => index, (at) => chosen.set(tool.digest, at)} />
{#if fn}
  <div class="row top">
    <div class="grow">
      <h2 class="mono">{name}<span class="muted">&nbsp;→ <Text of={typeInWords(fn.returns)} /></span></h2>
      <p class="soft wrap"><Clipped of={fn.description} at={600} lines={6} /></p>
    </div>
    <CopyButton what="definition" text={writeJson(tool.definitions[index], 2)} />
  </div>
  {#if tool.version === tool.live_version && !tool.enabled}
    <Notice tone="warn"><b>This tool is disabled.</b> To call it, turn on the switch at the top.</Notice>
  {:else if tool.version === tool.live_version}
    {#key index}
      <Card title="Call it" note={permitted ? 'for real, with its permissions' : undefined}>
        <div class="card-body">
          <CallForm
            {fn}
            owner="tool {tool.digest}"
            action="Call"
            call={(args) => backend.call('call', { name, args })}
            dryRun={tool.can_change ? (args) => backend.call('call', { name, args, dry_run: true }) : undefined}
          >
            {#snippet next({ outcome: { run, result }, args, dry })}
              {#if run !== null && tool.recording && !dry}
                <Button compact icon={BookmarkPlus} onclick={() => (keeping = run)}>Keep as an example</Button>
              {/if}
              {#if !result.error}
                <ActionButton compact icon={Gauge} action={() => bench(args)}>
                  Benchmark {BENCH_RUNS}
                  {tool.can_change ? 'dry runs' : 'calls'}
                </ActionButton>
              {/if}
            {/snippet}
          </CallForm>
        </div>
      </Card>
    {/key}
  {/if}
  {#if measured?.name === name}
    {const { figures } = $derived(measured)}
    <div class="field" role="status">
      <h3>Benchmark of {count(figures.runs, figures.dry ? 'dry run' : 'call')}</h3>
      {#if figures.stopped_before}
        <Notice tone="warn">
          <b>These figures are for a part of the call.</b> Each run stopped before
          <code><Clipped of={phrase(figures.stopped_before)} /></code>.
        </Notice>
      {:else if figures.dry}
        <p class="muted">Nothing was changed, so the figures leave out the time that applying the changes takes.</p>
      {/if}
      <Figures
        figures={[
          ...STATISTICS.map(([title, key]): [string, string] => [title, duration(figures[key])]),
          ['Memory', bytes(figures.memory)],
        ]}
      />
    </div>
  {/if}
  <div class="schemas">
    <div class="field">
      <h3>Parameters</h3>
      <Block label="Schema of the parameters" of={pretty(fn.parameters)} />
    </div>
    <div class="field">
      <h3>Returns</h3>
      {#if fn.returns}
        <Block label="Schema of the result" of={pretty(fn.returns)} />
      {:else}
        <p class="muted">Any JSON. It declares no schema for its result.</p>
      {/if}
    </div>
  </div>
{/if}
{#if keeping !== null}<KeepDialog run={keeping} onclose={() => (keeping = null)} />{/if}

<style>
  h2 {
    font-size: 13.5px;
  }

  h2 span {
    font-weight: 400;
  }

  .schemas {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: start;
    gap: 20px;
  }
</style>
