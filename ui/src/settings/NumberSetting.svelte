<!-- A number that is saved when it is left or entered. -->
<script lang="ts">
  import type { Settings } from '../backend/types';
  import { Task } from '../live/task.svelte';
  import { toast } from '../shell/toasts.svelte';
  import SettingRow from './SettingRow.svelte';
  import { save, type NumberKey } from './settings';

  interface Props {
    settings: Settings;
    key: NumberKey;
    label: string;
    about?: string;
    unit: string;
    min?: number;
    max?: number;
  }

  let { settings, key, label, about, unit, min = 0, max }: Props = $props();

  const task = new Task();
  const saved = $derived(settings[key]);

  /** The unit is a plural, as in “calls a tool”. */
  const amount = (value: number) => `${value} ${value === 1 ? unit.replace(/^(\w+)s\b/, '$1') : unit}`;

  async function onchange({ currentTarget: field }: { currentTarget: HTMLInputElement }) {
    if (!field.reportValidity()) return;
    const value = field.valueAsNumber;
    if (task.busy) return;
    if (await task.run(() => save(key, value))) toast(`Saved: ${label.toLowerCase()} ${amount(value)}`);
    // A refused number stays, to be corrected. A cancelled one must not look as if it were in force.
    else if (!task.failure) field.valueAsNumber = saved;
  }
</script>

<SettingRow {label} {about} failure={task.failure}>
  {#snippet control(tied)}
    <input {...tied} class="input figure" type="number" {min} {max} required value={saved} {onchange} />
    <span class="muted">{unit}</span>
  {/snippet}
</SettingRow>

<style>
  input {
    width: 96px;
  }
</style>
