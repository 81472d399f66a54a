<script lang="ts">
  import Archive from '@lucide/svelte/icons/archive';
  import { backend } from '../backend';
  import type { Backup } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Status from '../design/Status.svelte';
  import { askForFolder } from '../shell/prompt.svelte';
  import Text from '../text/Text.svelte';

  let made = $state<Backup>();

  const backUp = () =>
    askForFolder({
      title: 'Back up the library',
      body: 'A zip with today’s date is written into the folder that you name.',
      action: 'Back up',
      submit: async (target) => (made = await backend.call('backup', { target })),
    });
</script>

<div class="row">
  <ActionButton icon={Archive} action={backUp}>Back up now</ActionButton>
  <span class="muted small"><code>toolcrib restore</code> puts one back.</span>
</div>
<p class="row top" role="status">
  {#if made}<Status of="succeeded" /><span class="wrap">Wrote <code><Text of={made.path} /></code></span>{/if}
</p>
{#each made?.warnings ?? [] as warning (warning)}
  <p class="row top"><Status of="warning" /><span class="wrap"><Text of={warning} /></span></p>
{/each}
