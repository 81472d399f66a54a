<!-- The servers in the clients' settings that this library lacks. With none, it shows nothing. -->
<script lang="ts">
  import { backend } from '../backend';
  import type { FoundServer } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Card from '../design/Card.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import Few from '../design/Few.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import FoundServerDialog from './FoundServerDialog.svelte';

  const query = liveQuery(() => backend.call('found_servers', {}), { on: anyOf('proposal', 'tool'), restMs: 1000 });
  const lacking = $derived(query.value?.filter(({ known }) => !known) ?? []);
  const found = $derived([...lacking.filter(({ problem }) => !problem), ...lacking.filter(({ problem }) => problem)]);
  let adding = $state.raw<FoundServer | null>(null);
</script>

<FailureNotice failure={query.failure} retry={query.refresh} />
{#if found.length}
  <Card title="In your clients’ settings" note={count(found.length, 'server')}>
    <Few items={found} first={5}>
      {#snippet row(server)}
        <div class="row">
          <div class="grow">
            <p class="truncate"><b><Text of={server.name} /></b> <span class="muted">{server.client}</span></p>
            <p class="truncate mono muted"><Text of={server.server} /></p>
            {#if server.problem}<p class="warn toned small">{server.problem}</p>{/if}
          </div>
          {#if !server.problem}
            <Button compact aria-label="Add {server.name} from {server.client}" onclick={() => (adding = server)}>
              Add
            </Button>
          {/if}
        </div>
      {/snippet}
    </Few>
  </Card>
{/if}
{#if adding}<FoundServerDialog found={adding} onclose={() => (adding = null)} />{/if}
