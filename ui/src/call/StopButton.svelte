<!-- Stops the call that a form is waiting for. A quick call ends before its run is listed, and never shows this. -->
<script lang="ts">
  import Square from '@lucide/svelte/icons/square';
  import { backend } from '../backend';
  import type { RunId } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';

  interface Props {
    /** The call's run is this caller's first of this function, after that run. */
    caller: string;
    name: string;
    after: RunId;
  }

  let { caller, name, after }: Props = $props();

  const NEWEST = 200;
  let found: RunId | undefined;

  async function find() {
    const runs = found === undefined ? await backend.call('runs', { state: 'running', limit: NEWEST }) : [];
    found ??= runs.findLast((run) => run.id > after && run.caller === caller && run.function === name)?.id;
    return found;
  }
  const query = liveQuery(find, { on: anyOf('run'), restMs: 300 });
  const id = $derived(query.value);
</script>

{#if id !== undefined}
  <ActionButton icon={Square} action={() => backend.call('control_run', { id, control: 'stop' })}>Stop</ActionButton>
{/if}
