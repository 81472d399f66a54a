<!-- Who started a run, and how far it is in time, memory and its own progress. -->
<script lang="ts">
  import type { RunDetail } from '../backend/types';
  import Meter from '../design/Meter.svelte';
  import { to } from '../shell/route';
  import Text from '../text/Text.svelte';
  import { actorName, bytes, digits, moment, percent, words } from '../text/units';
  import Elapsed from './Elapsed.svelte';
  import { isUnderWay } from './kinds';

  let { run }: { run: RunDetail } = $props();

  const events = $derived(run.events.map(({ event }) => event));
  const memory = $derived(
    events.reduce((most, event) => (event.type === 'memory' ? Math.max(most, event.bytes) : most), run.memory_used),
  );
  const latest = $derived(events.findLast((event) => event.type === 'progress' || event.type === 'phase'));
  const tests = $derived(events.flatMap((event) => (event.type === 'test' ? [event.test] : [])));
  const unfinished = $derived(isUnderWay(run) ? ' so far' : run.state === 'stopped' ? ' before it was stopped' : '');
  const accesses = $derived(events.flatMap((event) => (event.type === 'access' ? [event.access] : [])));
  const unlisted = $derived(events.reduce((sum, event) => sum + (event.type === 'omitted' ? event.accesses : 0), 0));
  const denied = $derived(accesses.filter(({ allowed }) => !allowed).length);
</script>

<p class="dotted muted">
  <span>Started by <b class="soft"><Text of={actorName(run.caller)} /></b></span>
  <span>{moment(run.started_at)}</span>
  {#if run.function && run.function !== run.tool}<span><code>{run.function}</code></span>{/if}
  {#if run.proposal !== null}
    <span><a class="link" href={to.review(run.proposal)}>Proposal {run.proposal}</a></span>
  {:else}
    <span><a class="link" href={to.tool(run.tool, 'overview', run.version)}>{run.tool} {run.version}</a></span>
  {/if}
</p>
<dl class="card">
  <div>
    <dt class="caption">Time</dt>
    <dd class="figure"><b><Elapsed {run} /></b></dd>
  </div>
  {#if memory}
    <div>
      <dt class="caption">Memory</dt>
      <dd class="figure">
        <b>{bytes(memory)}</b>
        {#if run.memory_limit}
          <span class="muted">of {bytes(run.memory_limit)}</span>
          <Meter label="Memory against the limit" share={memory / run.memory_limit} />
        {/if}
      </dd>
    </div>
  {/if}
  {#if run.recorded && (run.kind === 'check' || run.kind === 'test')}
    <div>
      <dt class="caption">Examples and tests</dt>
      <dd class="figure">
        <b>{tests.filter(({ status }) => status === 'passed').length}</b>
        <span class="muted">of {tests.length} passed{unfinished}</span>
      </dd>
    </div>
  {/if}
  <div>
    <dt class="caption">Accesses</dt>
    <dd class="figure">
      {#if run.recorded}<b>{digits(accesses.length + unlisted)}</b>{:else}<b class="muted">Not recorded</b>{/if}
      {#if unlisted}<span class="muted">({digits(accesses.length)} listed)</span>{/if}
      {#if denied}<span class="bad toned">({denied} denied)</span>{/if}
    </dd>
  </div>
</dl>
{#if latest && isUnderWay(run)}
  <div class="field">
    <p class="row">
      <span class="grow truncate">
        <Text of={latest.type === 'phase' ? `${words(latest.name)}…` : latest.message} />
      </span>
      {#if latest.type === 'progress' && latest.fraction !== null}
        <span class="muted figure">{percent(latest.fraction)}</span>
      {/if}
    </p>
    {#if latest.type === 'progress' && latest.fraction !== null}<Meter label="Progress" share={latest.fraction} />{/if}
  </div>
{/if}

<style>
  dl {
    display: flex;
    margin-top: -6px;
  }

  dl div {
    flex: 1;
    padding: 9px 12px;
  }

  dl div + div {
    border-left: 1px solid var(--line);
  }

  dd b {
    font-size: 16px;
    letter-spacing: -0.01em;
  }
</style>
