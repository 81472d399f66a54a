<script lang="ts">
  import FormDialog from '../design/FormDialog.svelte';
  import Tabs from '../design/Tabs.svelte';
  import TextField from '../design/TextField.svelte';
  import { SignIn } from './signIn.svelte';
  import SignInFields from './SignInFields.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const KINDS = [
    { id: 'issuer', title: 'By its issuer' },
    { id: 'addresses', title: 'By its two addresses' },
  ] as const;
  const signIn = new SignIn();
  const { typed } = signIn;
  let kind = $state<'issuer' | 'addresses'>('issuer');
  let name = $state('');

  function choose(chosen: typeof kind) {
    if (chosen !== kind) Object.assign(typed, { issuer: '', authorizeUrl: '', tokenUrl: '' });
    kind = chosen;
  }
</script>

<FormDialog
  title="Sign in for a secret"
  action="Sign in"
  width={600}
  ready={!!name.trim() && !!(typed.issuer + typed.tokenUrl).trim()}
  submit={() => signIn.run({ secret: name.trim() }, name.trim())}
  {onclose}
>
  {#if !signIn.waiting?.url}
    <TextField
      first
      label="Name"
      placeholder="API_TOKEN"
      about="Its value will be the provider’s access token, which Toolcrib renews."
      bind:value={name}
    />
    <Tabs label="How the provider is named" look="pills" tabs={KINDS} selected={kind} onselect={choose} />
    {#if kind === 'issuer'}
      <TextField label="Issuer" placeholder="https://login.example.com" bind:value={typed.issuer} />
    {:else}
      <div class="row top">
        <TextField label="Authorize address" bind:value={typed.authorizeUrl} />
        <TextField label="Token address" bind:value={typed.tokenUrl} />
      </div>
    {/if}
  {/if}
  <SignInFields {signIn} scopesAbout="Many providers renew a token only if you ask for offline_access." />
</FormDialog>
