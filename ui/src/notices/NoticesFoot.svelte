<!-- Says on every screen that something needs attention, for as long as it does. -->
<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { backend } from '../backend';
  import Button from '../design/Button.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import { NOTICE_KINDS } from './kinds';
  import NoticesDialog from './NoticesDialog.svelte';

  const LOOK_AGAIN_MS = 5000;

  const query = liveQuery(() => backend.call('notices', {}), { on: anyOf('settings', 'tool'), restMs: 1000 });
  const notices = $derived(query.value ?? []);
  const [first] = $derived(notices);
  let open = $state(false);

  // A cause that is mended in a file, or a folder that is deleted, writes nothing to the library.
  $effect(() => {
    if (!first) return;
    const timer = setInterval(query.refresh, LOOK_AGAIN_MS);
    return () => clearInterval(timer);
  });
</script>

<div role="status" aria-label="What needs attention">
  {#if first}
    <p class="footnote row warn">
      <TriangleAlert class="toned" />
      <b>{NOTICE_KINDS[first.kind].title}</b>
      <span class="truncate"><Text of={first.subject} /></span>
      <Button compact onclick={() => (open = true)}>Show {count(notices.length, 'notice')}</Button>
    </p>
  {/if}
</div>

{#if open}<NoticesDialog {notices} onclose={() => (open = false)} />{/if}

<style>
  div,
  b {
    flex: none;
  }
</style>
