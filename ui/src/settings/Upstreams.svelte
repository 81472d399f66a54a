<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { backend } from '../backend';
  import BatchButton from '../design/BatchButton.svelte';
  import Button from '../design/Button.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import Switch from '../design/Switch.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { to } from '../shell/route';
  import SignInAgain from '../sign-in/SignInAgain.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import FoundServers from './FoundServers.svelte';
  import UpstreamDialog from './UpstreamDialog.svelte';

  const query = liveQuery(() => backend.call('upstreams', {}), {
    on: anyOf('tool', 'proposal', 'settings'),
    restMs: 300,
  });
  let adding = $state(false);
</script>

<FailureNotice failure={query.failure} retry={query.refresh} />
{#if query.value}
  <ul class="card">
    {#each query.value as { name, server, enabled, tools, proposal, sign_in: standing } (name)}
      <li class="card-row row">
        <div class="grow">
          <p class="dotted">
            <span><a class="link" href={to.tool(name)}>{name}</a></span><span class="muted">
              {count(tools.length, 'tool')}
            </span>
          </p>
          <p class="mono muted wrap"><Text of={server} /></p>
        </div>
        {#if proposal !== null}<a class="button compact" href={to.review(proposal)}>Review its change</a>{/if}
        {#if standing}<SignInAgain {name} target={{ server: { name } }} {standing} />{/if}
        <Switch
          on={enabled}
          label="{name} is enabled"
          change={(enabled) => backend.call('set_enabled', { name, enabled })}
        />
      </li>
    {:else}
      <li class="card-row muted">None is approved yet.</li>
    {/each}
  </ul>
{/if}
<BatchButton
  title="Look for changes"
  icon={RefreshCw}
  idle="No server is enabled."
  disabled={!query.value?.length}
  work={() => backend.call('refresh_upstreams', {})}
>
  <Button icon={Plus} onclick={() => (adding = true)}>Add a server</Button>
</BatchButton>
<FoundServers />
{#if adding}<UpstreamDialog onclose={() => (adding = false)} />{/if}
