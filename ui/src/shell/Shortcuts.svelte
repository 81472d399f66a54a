<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Button from '../design/Button.svelte';
  import Dialog from '../design/Dialog.svelte';
  import Keys from './Keys.svelte';
  import { SCREENS } from './screens';

  let { onclose }: { onclose: () => void } = $props();

  const GROUPS: Record<string, Record<string, string>> = {
    Review: {
      a: 'Approve, or accept an idea',
      c: 'Request changes',
      r: 'Reject',
      w: 'Have the model write it',
      e: 'Edit the files',
      p: 'Narrow the permissions',
      t: 'Try it',
      f: 'Go to the next finding',
      n: 'Show a revision that arrived',
      x: 'Tick for a batch',
      X: 'Tick all with nothing to flag',
      A: 'Approve the ticked',
      J: 'Scroll down',
      K: 'Scroll up',
      '1–5': 'Switch tabs',
    },
    'Held calls': { a: 'Allow', d: 'Deny' },
    Gaps: { i: 'Ask whether a tool is missing', c: 'Create the tool', d: 'Dismiss' },
    Knowledge: { t: 'Add text', f: 'Add files', n: 'New collection' },
    Agent: { n: 'New task', i: 'Write to the agent', p: 'Pause or resume', s: 'Stop', c: 'Continue' },
    Runs: { p: 'Pause or resume', s: 'Stop' },
    Everywhere: {
      'mod+k': 'Commands, tools and proposals',
      j: 'Next in the list',
      k: 'Previous in the list',
      Enter: 'Open',
      '/': 'Search',
      u: 'Undo what you did last',
      'mod+Enter': 'Send a form',
      Esc: 'Close, or leave a field',
      '?': 'These shortcuts',
      ...Object.fromEntries(SCREENS.map((screen) => [screen.key, `Go to ${screen.title}`])),
    },
  };
</script>

<Dialog label="Keyboard shortcuts" width={900} light {onclose}>
  <div class="bar">
    <h2 class="grow">Keyboard shortcuts</h2>
    <Button kind="quiet" icon={X} label="Close" onclick={onclose} />
  </div>
  <div class="groups padded">
    {#each Object.entries(GROUPS) as [group, keys] (group)}
      <section class="stack" style:--gap="7px">
        <h3 class="caption">{group}</h3>
        {#each Object.entries(keys) as [key, title] (key)}
          <p class="row"><span class="grow">{title}</span><Keys of={key} /></p>
        {/each}
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .groups {
    columns: 3;
    column-gap: 36px;
  }

  section {
    padding-bottom: 18px;
    break-inside: avoid;
  }
</style>
