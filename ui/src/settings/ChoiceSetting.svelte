<script lang="ts" generics="Key extends ChoiceKey">
  import type { Snippet } from 'svelte';
  import type { Settings } from '../backend/types';
  import { Task } from '../live/task.svelte';
  import SettingRow from './SettingRow.svelte';
  import { save, type ChoiceKey } from './settings';

  interface Props {
    settings: Settings;
    key: Key;
    label: string;
    about?: string;
    /** The title of each value. */
    choices: Record<Settings[Key], string>;
    /** Stands after the choice. */
    children?: Snippet;
  }

  let { settings, key, label, about, choices, children }: Props = $props();

  const task = new Task();
  const saved = $derived(settings[key]);
  let chosen = $derived(saved);

  async function onchange() {
    if (!(await task.run(() => save(key, chosen)))) chosen = saved;
  }
</script>

<SettingRow {label} {about} failure={task.failure}>
  {#snippet control(tied)}
    <select {...tied} class="input grow" bind:value={chosen} {onchange}>
      {#each Object.entries<string>(choices) as [value, title] (value)}<option {value}>{title}</option>{/each}
    </select>
    {@render children?.()}
  {/snippet}
</SettingRow>
