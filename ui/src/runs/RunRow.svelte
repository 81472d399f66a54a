<script lang="ts">
  import type { RunSummary } from '../backend/types';
  import Status from '../design/Status.svelte';
  import Ago from '../text/Ago.svelte';
  import Text from '../text/Text.svelte';
  import { actorName } from '../text/units';
  import Elapsed from './Elapsed.svelte';
  import { KINDS } from './kinds';

  let { run, href, current }: { run: RunSummary; href: string; current: boolean } = $props();
</script>

<div class={['entry row top', { current }]} role="listitem">
  <Status of={run.state} />
  <div class="grow">
    <div class="row">
      <a class="cover grow truncate" {href} aria-current={current} tabindex={current ? 0 : -1}><b>{run.tool}</b></a>
      <span class="muted small"><Ago at={run.started_at} short /></span>
    </div>
    <div class="row muted small">
      <span class="grow truncate">{KINDS[run.kind]} · <Text of={run.error_code ?? actorName(run.caller)} /></span>
      {#if !run.recorded}<span class="unrecorded">not recorded</span>{/if}
      <span class="figure"><Elapsed {run} /></span>
    </div>
  </div>
</div>

<style>
  .entry {
    height: 54px;
    padding: 8px 12px 0 14px;
  }

  .unrecorded {
    flex: none;
  }
</style>
