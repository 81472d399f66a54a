<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { onDestroy } from 'svelte';
  import { backend } from '../backend';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import PanelDialog from '../design/PanelDialog.svelte';
  import Tick from '../design/Tick.svelte';
  import FoundSkills from './FoundSkills.svelte';
  import { importing } from './importing.svelte';
  import ImportReport from './ImportReport.svelte';

  let { onclose }: { onclose: () => void } = $props();

  let source = $state('');
  let approve = $state(false);

  onDestroy(() => importing.forget());

  const pick = async () => (source = (await backend.desktop?.pickFolder()) ?? source);

  function onsubmit(event: Event) {
    event.preventDefault();
    void importing.start([source.trim()], approve);
  }
</script>

<PanelDialog title="Import" {onclose}>
  <p class="soft">
    Agent Skills, specs, function definitions or a <code>context.yaml</code>, singly or a whole tree. Each is checked,
    and then waits for review.
  </p>
  <form class="row" {onsubmit}>
    <input
      class="input mono grow"
      aria-label="File, folder, zip or git URL"
      placeholder="A file, folder, zip or git URL"
      spellcheck="false"
      data-autofocus
      bind:value={source}
    />
    {#if backend.desktop}<ActionButton icon={FolderOpen} label="Choose a folder" action={pick} />{/if}
    <Button kind="primary" type="submit" busy={importing.busy} disabled={!source.trim()}>Import</Button>
  </form>
  <Tick
    label="Approve all that pass their checks"
    about="They go live unread, with the permissions that they ask for."
    bind:checked={approve}
  />
  <FailureNotice failure={importing.failure} />
  {#if importing.report}<ImportReport report={importing.report} onopen={onclose} />{/if}
  <FoundSkills {approve} />
</PanelDialog>
