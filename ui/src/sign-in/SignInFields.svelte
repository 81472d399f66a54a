<!-- The end of a form that signs in: its options, or the wait for the browser. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import Button from '../design/Button.svelte';
  import CopyButton from '../design/CopyButton.svelte';
  import Notice from '../design/Notice.svelte';
  import TextField from '../design/TextField.svelte';
  import Tick from '../design/Tick.svelte';
  import type { SignIn } from './signIn.svelte';

  let { signIn, scopesAbout }: { signIn: SignIn; scopesAbout: string } = $props();

  const typed = $derived(signIn.typed);
  const url = $derived(signIn.waiting?.url);
  let open = $state(false);

  /** The dialog shows a failure at its end, which a long form hides. */
  function revealFailure(element: HTMLElement) {
    const dialog = element.closest('dialog');
    requestAnimationFrame(() => dialog?.scrollTo(0, dialog.scrollHeight));
  }
</script>

{#if url}
  <Notice tone="accent" busy>
    <p>Waiting for you to sign in at <b>{new URL(url).host}</b>, in your browser.</p>
    <div class="choices row" {@attach (row) => row.querySelector('button')?.focus()}>
      <Button compact onclick={() => signIn.cancel()}>Stop waiting</Button>
      <Button compact onclick={() => signIn.openBrowser()}>Open the page again</Button>
      <CopyButton text={url} what="address" />
    </div>
  </Notice>
{:else}
  <TextField label="Scopes" about={scopesAbout} bind:value={typed.scopes} />
  <div {@attach signIn.failed && revealFailure}>
    <Button compact icon={open ? ChevronUp : ChevronDown} aria-expanded={open} onclick={() => (open = !open)}>
      Your own client
    </Button>
  </div>
  {#if open}
    <div class="row top">
      <TextField label="Client id" about="If it is blank, Toolcrib registers itself." bind:value={typed.clientId} />
      <label class="field grow">
        <span class="label">Port</span>
        <input class="input" type="number" min="1" max="65535" placeholder="Any free one" bind:value={typed.port} />
        <span class="muted small">It redirects to http://127.0.0.1:{typed.port ?? 'PORT'}/callback.</span>
      </label>
    </div>
    <div class="row top">
      <TextField label="Client secret" about="The name of the secret that holds it." bind:value={typed.clientSecret} />
      <TextField label="Private key" about="The name of the secret that holds it." bind:value={typed.privateKey} />
    </div>
    <TextField label="Further parameters" rows={2} placeholder="NAME=value, one a line" bind:value={typed.parameters} />
    <Tick label="Sign in as the client itself, with no browser" bind:checked={typed.clientCredentials} />
  {/if}
{/if}

<style>
  .choices {
    margin: 8px 0 4px;
  }
</style>
