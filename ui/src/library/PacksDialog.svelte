<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { backend } from '../backend';
  import BatchButton from '../design/BatchButton.svelte';
  import Button from '../design/Button.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import PanelDialog from '../design/PanelDialog.svelte';
  import { Task } from '../live/task.svelte';
  import Packs from './Packs.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const task = new Task();
  let url = $state('');

  function onsubmit(event: Event) {
    event.preventDefault();
    void task.run(() => backend.call('add_pack', { url: url.trim() }).then(() => (url = '')));
  }
</script>

<PanelDialog title="Packs" {onclose}>
  <p class="soft">
    Each tool goes through the usual checks. One that comes with Toolcrib is then live, unless it runs as a process. One
    from a repository waits for review, unless a key that you trust approved it.
  </p>
  <form class="row" {onsubmit}>
    <input
      class="input mono grow"
      aria-label="Git URL"
      placeholder="The git URL of a repository of skills"
      spellcheck="false"
      data-autofocus
      bind:value={url}
    />
    <Button type="submit" busy={task.busy} disabled={!url.trim()}>Add the pack</Button>
  </form>
  <FailureNotice failure={task.failure} />
  <Packs onopen={onclose} />
  <BatchButton
    title="Update the packs"
    icon={RefreshCw}
    idle="No pack is added or installed."
    work={() => backend.call('update_packs', {})}
  />
</PanelDialog>
