<!-- Takes what is dropped on the desktop window. A browser does not tell a page where a dropped file lies. -->
<script lang="ts">
  import FolderInput from '@lucide/svelte/icons/folder-input';
  import { onMount } from 'svelte';
  import { backend } from '../backend';
  import { anyDialogOpen, topmostLabel } from '../design/dialogs';
  import Empty from '../design/Empty.svelte';
  import { importing } from '../library/importing.svelte';
  import { runById } from './commands.svelte';
  import { drops, type DropTarget } from './drops.svelte';
  import { explain } from './toasts.svelte';

  const IMPORT: DropTarget = {
    icon: FolderInput,
    title: 'Drop to import',
    about: 'Each skill or spec in a folder, file or zip is checked, then waits for review.',
    dialog: 'Import',
    take(paths) {
      if (importing.busy) return explain('An import is under way. Drop these again once it has ended.');
      void importing.start(paths, false);
      runById('import');
    },
  };

  let over = $state(false);
  const target = $derived(drops.target ?? IMPORT);
  const covered = () => anyDialogOpen() && topmostLabel() !== target.dialog;

  function drop(paths: string[]) {
    if (covered()) explain('Close the dialog first, and then drop these again.');
    else target.take(paths);
  }

  onMount(() => backend.desktop?.onDrag((hovering) => (over = hovering && !covered()), drop));
</script>

{#if over}
  <div class="zone">
    <Empty icon={target.icon} title={target.title}>{target.about}</Empty>
  </div>
{/if}

<style>
  .zone {
    position: fixed;
    z-index: 30;
    inset: 8px;
    display: flex;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: var(--accent-tint);
    opacity: 0.96;
  }
</style>
