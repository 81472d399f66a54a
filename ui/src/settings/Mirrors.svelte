<script lang="ts">
  import Folder from '@lucide/svelte/icons/folder';
  import Plus from '@lucide/svelte/icons/plus';
  import { backend } from '../backend';
  import type { ItemOutcome } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import Outcomes from '../design/Outcomes.svelte';
  import { ask, askForFolder } from '../shell/prompt.svelte';
  import Text from '../text/Text.svelte';

  let { folders }: { folders: string[] } = $props();

  let refused = $state.raw<ItemOutcome[]>([]);

  async function keep(folder: string, kept: boolean) {
    refused = (await backend.call('set_mirror', { folder, kept })).filter(({ error }) => error);
  }

  const add = () =>
    askForFolder({
      title: 'Keep the skills in a folder',
      body: 'Such as `.claude/skills` in your home folder.',
      action: 'Keep them there',
      submit: (folder) => keep(folder, true),
    });

  const takeOut = (folder: string) =>
    ask({
      title: 'Take the skills out of this folder?',
      body: 'The copies that Toolcrib wrote there are deleted, so the client no longer finds them. One that you changed stays.',
      quote: folder,
      action: 'Take them out',
      submit: () => keep(folder, false),
    });
</script>

<ul class="card">
  {#each folders as folder (folder)}
    <li class="card-row row">
      <Folder class="muted" />
      <p class="grow mono wrap"><Text of={folder} /></p>
      <Button compact aria-label="Take them out of {folder}" onclick={() => takeOut(folder)}>Take them out</Button>
    </li>
  {:else}
    <li class="card-row muted">They are kept in no other folder.</li>
  {/each}
</ul>
<div><ActionButton icon={Plus} action={add}>Add a skills folder</ActionButton></div>
{#if refused.length}<Outcomes outcomes={refused} />{/if}
