<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import { backend } from '../backend';
  import type { ClientStatus, ItemOutcome } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Text from '../text/Text.svelte';
  import { sentence } from '../text/units';

  let { clients, onconnect }: { clients: ClientStatus[]; onconnect: () => void } = $props();

  const outcomes = new SvelteMap<string, ItemOutcome | undefined>();
  // Connecting makes a client detected, and its row must not jump away from the pointer.
  const early = untrack(() => clients.filter(({ detected }) => detected).map(({ id }) => id));
  const ordered = $derived([...clients].sort((a, b) => Number(early.includes(b.id)) - Number(early.includes(a.id))));
  const found = $derived(clients.filter(({ detected, connected, by_url }) => detected && !connected && !by_url));

  async function connect(wanted: ClientStatus[], method: 'connect' | 'disconnect' = 'connect') {
    const answers = await backend.call(method, { clients: wanted.map(({ id }) => id) });
    wanted.forEach(({ id }, index) => outcomes.set(id, answers[index]));
    onconnect();
  }
</script>

<ul class="card">
  {#each ordered as client (client.id)}
    {const outcome = $derived(outcomes.get(client.id))}
    {const problem = $derived(outcome?.error?.message ?? client.problem)}
    <li class="card-row row">
      <div class="grow">
        <p>
          <b>{client.name}</b>
          {#if !client.detected}<span class="muted small">&nbsp;not found on this machine</span>{/if}
        </p>
        {#if client.detected}<p class="mono muted truncate file" title={client.settings_file}>
            <Text of={client.settings_file} />
          </p>{/if}
        <div class="small wrap" aria-live="polite">
          {#if problem}
            <p class="bad toned"><Text of={sentence(problem)} /></p>
            {#if outcome?.error?.hint}<p class="soft"><Text of={outcome.error.hint} /></p>{/if}
          {:else if outcome}
            <p class="good toned"><Text of={sentence(outcome.detail)} /></p>
          {/if}
        </div>
      </div>
      {#if client.connected || client.by_url}
        <span class="badge good">{client.by_url ? 'Connected by URL' : 'Connected'}</span>
        <ActionButton
          compact
          kind="quiet"
          aria-label="Disconnect {client.name}"
          action={() => connect([client], 'disconnect')}
        >
          Disconnect
        </ActionButton>
      {:else}
        <ActionButton compact aria-label="Connect {client.name}" action={() => connect([client])}>Connect</ActionButton>
      {/if}
    </li>
  {/each}
</ul>
{#if found.length > 1}
  <div><ActionButton action={() => connect(found)}>Connect the {found.length} that were found</ActionButton></div>
{/if}

<style>
  .file {
    font-size: 11px;
  }
</style>
