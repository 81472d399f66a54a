<!-- The state of a stored sign-in, and the way to make it anew. -->
<script lang="ts">
  import type { SignInState, SignInTarget } from '../backend/types';
  import Button from '../design/Button.svelte';
  import SignInAgainDialog from './SignInAgainDialog.svelte';

  let { name, target, standing }: { name: string; target: SignInTarget; standing: SignInState } = $props();

  let open = $state(false);
</script>

{#if standing === 'ended'}<span class="badge warn">Signed out</span>{:else}<span class="badge good">
    Signed in
  </span>{/if}
<Button compact aria-label="Sign in again for {name}" onclick={() => (open = true)}>Sign in again</Button>
{#if open}<SignInAgainDialog {name} {target} onclose={() => (open = false)} />{/if}
