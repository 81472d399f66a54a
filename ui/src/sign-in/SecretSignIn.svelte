<script lang="ts">
  import LogIn from '@lucide/svelte/icons/log-in';
  import Button from '../design/Button.svelte';
  import SecretSignInDialog from './SecretSignInDialog.svelte';

  let open = $state(false);
</script>

<Button icon={LogIn} onclick={() => (open = true)}>Sign in for a secret</Button>
{#if open}<SecretSignInDialog onclose={() => (open = false)} />{/if}
