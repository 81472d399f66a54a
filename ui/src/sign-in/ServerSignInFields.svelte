<script lang="ts">
  import Notice from '../design/Notice.svelte';
  import Tick from '../design/Tick.svelte';
  import type { ServerSignIn } from './serverSignIn.svelte';
  import SignInFields from './SignInFields.svelte';

  let { signIn }: { signIn: ServerSignIn } = $props();
</script>

{#if signIn.refused}
  <Notice tone="warn">
    <p>This server wants you to sign in, or to give it a token that it takes.</p>
  </Notice>
{/if}
{#if !signIn.waiting?.url}<Tick label="Sign in with OAuth" bind:checked={signIn.wanted} />{/if}
{#if signIn.wanted}<SignInFields
    {signIn}
    scopesAbout="Leave it blank to use the scopes that the server asks for."
  />{/if}
