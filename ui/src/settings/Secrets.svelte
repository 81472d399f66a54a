<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Plus from '@lucide/svelte/icons/plus';
  import type { SecretSummary } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import { callWithConfirmation } from '../shell/confirmations.svelte';
  import { to } from '../shell/route';
  import SecretSignIn from '../sign-in/SecretSignIn.svelte';
  import SignInAgain from '../sign-in/SignInAgain.svelte';
  import Message from '../text/Message.svelte';
  import SecretDialog from './SecretDialog.svelte';

  let { secrets }: { secrets: SecretSummary[] } = $props();

  const PLACES = { keyring: 'In the system’s keyring', file: 'In a file that only you can read' };
  /** Empty for a new secret. */
  let editing = $state<string | null>(null);

  /** A setting that uses a secret is named in words. */
  const isTool = (user: string) => !user.includes(' ');
  const remove = (name: string) => callWithConfirmation('remove_secret', { name });
</script>

<ul class="card">
  {#each secrets as secret (secret.name)}
    {const { name, kept_in: place, sign_in: standing } = $derived(secret)}
    <li class="card-row row">
      <KeyRound class="muted" />
      <div class="grow">
        <b class="mono wrap">{name}</b>
        <p class="dotted muted small">
          {#if place}<span>{PLACES[place]}</span>{:else}<span class="warn toned">Asked for, and not set</span>{/if}
          {#each secret.used_by as user (user)}
            <span>
              {#if isTool(user)}<a class="link" href={to.tool(user)}>{user}</a>{:else}{user}{/if}
            </span>
          {/each}
        </p>
        {#if secret.problem}<p class="bad toned small wrap">
            <b>It cannot be read.</b>
            <Message of={secret.problem} />
          </p>{/if}
      </div>
      {#if standing}
        <SignInAgain {name} target={{ secret: name }} {standing} />
      {:else}
        <Button compact aria-label="{place ? 'Replace' : 'Set'} {name}" onclick={() => (editing = name)}>
          {place ? 'Replace' : 'Set'}
        </Button>
      {/if}
      {#if place}<ActionButton compact kind="danger" aria-label="Remove {name}" action={() => remove(name)}>
          Remove
        </ActionButton>{/if}
    </li>
  {:else}
    <li class="card-row muted">None is set, and no live tool asks for one.</li>
  {/each}
</ul>
<div class="row">
  <Button icon={Plus} onclick={() => (editing = '')}>Add a secret</Button>
  <SecretSignIn />
</div>
{#if editing !== null}<SecretDialog known={editing} onclose={() => (editing = null)} />{/if}
