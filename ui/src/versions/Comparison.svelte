<!-- How two versions differ. Their files are shown at once, while both are still being run. -->
<script lang="ts">
  import { backend } from '../backend';
  import Files from '../code/Files.svelte';
  import LayoutSwitch from '../code/LayoutSwitch.svelte';
  import Pending from '../design/Pending.svelte';
  import { liveQuery } from '../live/query.svelte';
  import type { Overrides } from '../permissions/entries';
  import { count } from '../text/units';
  import ChangesInWords from './ChangesInWords.svelte';

  interface Props {
    name: string;
    from: string;
    to: string;
    overrides: Overrides;
    named: boolean;
  }

  let { name, from, to, overrides, named }: Props = $props();

  // Two versions never change, so nothing makes these load again.
  const never = { on: () => false };
  const diffs = liveQuery(() => backend.call('compare_files', { name, from, to }), never);
  const comparison = liveQuery(() => backend.call('compare', { name, from, to }), never);
  const files = $derived(diffs.value);
</script>

<div class="scroller">
  <div class="padded stack" style:--gap="10px">
    <h2 class="spoken">What changed</h2>
    {#if comparison.value}
      <ChangesInWords changes={comparison.value.changes} {overrides} {named} />
    {:else}
      <Pending
        failure={comparison.failure}
        retry={comparison.refresh}
        label="Running both versions on the same calls…"
      />
    {/if}
  </div>
  {#if files}
    <div>
      <div class="tab-strip">
        <h2 class="grow">{count(files.filter(({ status }) => status !== 'same').length, 'file')} changed</h2>
        <LayoutSwitch />
      </div>
      <div class="padded"><Files {files} diff /></div>
    </div>
  {:else if diffs.failure && !comparison.failure}
    <Pending failure={diffs.failure} retry={diffs.refresh} />
  {/if}
</div>

<style>
  .tab-strip {
    height: 38px;
  }
</style>
