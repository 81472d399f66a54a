<!-- Whether a tool's calls wait for a person before they change anything. -->
<script lang="ts">
  import { backend } from '../backend';
  import type { Ask } from '../backend/types';
  import { askInWords, FIRST_CALLS } from '../held/wording';
  import { attempt, toast } from '../shell/toasts.svelte';
  import { words } from '../text/units';

  let { name, ask }: { name: string; ask: Ask } = $props();

  const USUAL: Ask[] = ['off', 'always', { calls: FIRST_CALLS }];
  const saved = $derived(askInWords(ask));
  const choices = $derived(new Map([...USUAL, ask].map((choice) => [askInWords(choice), choice])));
  let chosen = $derived(saved);

  async function save(wanted: string) {
    const choice = choices.get(wanted);
    if (!choice) return;
    chosen = wanted;
    try {
      await backend.call('set_ask', { name, ask: choice });
      toast(choice === 'off' ? `${name} no longer asks` : `${name} asks you first, ${wanted}`);
    } catch (thrown) {
      chosen = saved;
      throw thrown;
    }
  }
</script>

<label class="row soft">
  Ask me first
  <select class="input" bind:value={() => chosen, (wanted) => attempt(() => save(wanted))}>
    {#each choices.keys() as value (value)}<option {value}>{words(value)}</option>{/each}
  </select>
</label>

<style>
  label {
    flex: none;
    margin-right: 8px;
    font-size: 12.5px;
  }

  select {
    color: var(--text);
  }
</style>
