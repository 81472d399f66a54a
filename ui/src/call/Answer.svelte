<!-- The result of a call: its value and charts or its error, its warnings and what it printed. -->
<script lang="ts">
  import type { CallResult, JsonValue } from '../backend/types';
  import { plotsIn } from '../chart/hints';
  import Status from '../design/Status.svelte';
  import Block from '../text/Block.svelte';
  import Clipped from '../text/Clipped.svelte';
  import { pretty } from '../text/json';
  import Text from '../text/Text.svelte';
  import { bytes, duration } from '../text/units';

  interface Props {
    result: CallResult;
    /** The result's schema, which may mark series to draw. */
    returns: JsonValue;
    logs?: boolean;
    /** It is of a dry run. */
    dry?: boolean;
    /** The dry run stopped before it had a result. */
    stopped?: boolean;
  }

  let { result, returns, logs = true, dry = false, stopped = false }: Props = $props();
  // Derived on their own, so that a chart is drawn again only when one of these two changes.
  const schema = $derived(returns);
  const { result: value, error } = $derived(result);
  const cancelled = $derived(error?.code === 'CANCELLED');
  const plots = $derived(plotsIn(schema, value));
  const title = $derived(stopped ? 'The dry run stopped early' : dry ? 'The dry run returned' : 'Returned');
  // Where it stopped is shown whole, with its effects.
  const warnings = $derived(
    result.warnings.filter((warning) => !stopped || !/^the dry run stopped before/i.test(warning)),
  );
  const facts = $derived(
    Object.entries({
      Parameter: error?.parameter,
      Expected: error?.expected_type,
      Allowed: error?.allowed_range,
      At: error?.file && (error.line ? `${error.file}:${error.line}` : error.file),
    }).flatMap(([name, value]) => (value ? [{ name, value }] : [])),
  );
</script>

<div class="stack" style:--gap="8px">
  <div class="row">
    <Status of={cancelled ? 'stopped' : error ? 'failed' : result.warnings.length ? 'warned' : 'succeeded'} />
    <b class="grow wrap">
      {#if cancelled}Stopped{:else if error}<code><Text of={error.code} /></code>{:else}{title}{/if}
    </b>
    <span class="dotted muted small figure">
      <span>{duration(result.execution_time)}</span>
      {#if result.memory_used}<span>{bytes(result.memory_used)}</span>{/if}
    </span>
  </div>
  {#if error}
    <p class="wrap"><Clipped of={error.message} at={600} lines={8} /></p>
    {#if error.suggestion}<p class="soft wrap"><Clipped of={error.suggestion} at={600} /></p>{/if}
    {#if facts.length}
      <dl class="facts small">
        {#each facts as { name, value } (name)}
          <dt>{name}</dt>
          <dd class="mono"><Text of={value} /></dd>
        {/each}
      </dl>
    {/if}
    {#if error.details}<Block label="Details" of={pretty(error.details)} />{/if}
    {#if error.traceback}<Block label="Traceback" of={error.traceback} />{/if}
  {:else if !stopped}
    {#if plots.length}
      {#await import('../chart/Chart.svelte') then { default: Chart }}
        {#each plots as plot, index (index)}<Chart {plot} />{/each}
      {/await}
    {/if}
    <Block label="Result" of={pretty(value)} />
  {/if}
  {#each warnings as warning, index (index)}
    <p class="row top"><Status of="warning" /><span class="wrap"><Clipped of={warning} /></span></p>
  {/each}
  {#if logs && result.logs}
    <p class="caption">Printed</p>
    <Block label="Printed" of={result.logs} />
  {/if}
</div>
