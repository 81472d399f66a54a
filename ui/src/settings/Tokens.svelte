<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Plus from '@lucide/svelte/icons/plus';
  import { backend } from '../backend';
  import type { NewToken } from '../backend/types';
  import Button from '../design/Button.svelte';
  import CopyButton from '../design/CopyButton.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import Notice from '../design/Notice.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { ask } from '../shell/prompt.svelte';
  import Ago from '../text/Ago.svelte';
  import { count } from '../text/units';
  import TokenDialog from './TokenDialog.svelte';

  const query = liveQuery(() => backend.call('tokens', {}), { on: anyOf('settings') });
  let adding = $state(false);
  let made = $state.raw<NewToken>();

  const remove = (name: string) =>
    ask({
      title: `Remove ${name}?`,
      body: 'A client that uses it is refused from now on.',
      action: 'Remove',
      submit: () => backend.call('remove_token', { name }),
    });
</script>

<FailureNotice failure={query.failure} retry={query.refresh} />
{#if query.value}
  <ul class="card">
    {#each query.value as { name, profile, per_minute, created_at } (name)}
      <li class="card-row row">
        <KeyRound class="muted" />
        <div class="grow">
          <b>{name}</b>
          <p class="dotted muted small">
            <span>{profile ? `Profile ${profile}` : 'The server’s profile'}</span>
            <span>{count(per_minute, 'request')} a minute</span>
            <span>Made <Ago at={created_at} /></span>
          </p>
        </div>
        <Button compact kind="danger" aria-label="Remove {name}" onclick={() => remove(name)}>Remove</Button>
      </li>
    {:else}
      <li class="card-row muted">
        There is none. Add one for each client that uses <code>toolcrib serve --http</code>.
      </li>
    {/each}
  </ul>
{/if}
{#if made && query.value?.some(({ name }) => name === made?.name)}
  {const { name, token } = $derived(made)}
  <Notice tone="good">
    <p><b>Copy the token of {name} now.</b> It is never shown again.</p>
    <p class="mono wrap">{token}</p>
    {#snippet actions()}<CopyButton what="token" text={token} />{/snippet}
  </Notice>
{/if}
<div><Button icon={Plus} onclick={() => (adding = true)}>Add a token</Button></div>
{#if adding}<TokenDialog onmade={(token) => (made = token)} onclose={() => (adding = false)} />{/if}
