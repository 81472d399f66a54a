<!-- Whether an approved version answers calls. Its approval stays on record after it has stopped. -->
<script lang="ts">
  import { backend } from '../backend';
  import type { Review } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Notice from '../design/Notice.svelte';
  import { eraseTool } from '../library/removing';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { to } from '../shell/route';

  let { review, onerased }: { review: Review; onerased: () => void } = $props();

  const name = $derived(review.tool);
  const query = liveQuery(() => backend.call('tool', { name, version: null }), { on: anyOf('tool') });
  const tool = $derived(query.value);
  const replaced = $derived(tool?.live_version !== review.version);
  const erase = () => eraseTool(name).then(onerased);
</script>

{#if query.failure?.code === 'NOT_FOUND'}
  <Notice tone="warn">
    <b>{review.version} is no longer live.</b> The tool is not in the library.
    {#snippet actions()}<ActionButton compact kind="danger" action={erase}>Erase the tool</ActionButton>{/snippet}
  </Notice>
{:else if tool && (replaced || !tool.enabled)}
  <Notice tone="warn">
    <b>{review.version} is no longer live.</b>
    {#if !tool.enabled}
      The tool is disabled{replaced ? `, and at version ${tool.live_version}` : ''}.
    {:else}
      Calls go to {tool.live_version}.
    {/if}
    {#snippet actions()}<a class="button compact" href={to.tool(name, 'versions')}>Open the tool</a>{/snippet}
  </Notice>
{:else if tool}
  <Notice tone="neutral">
    <b>{review.version} is live.</b>
    {#snippet actions()}<a class="button compact" href={to.tool(name)}>Open the tool</a>{/snippet}
  </Notice>
{/if}
