<script lang="ts">
  import { backend } from '../backend';
  import type { FoundServer } from '../backend/types';
  import FormDialog from '../design/FormDialog.svelte';
  import { ServerSignIn } from '../sign-in/serverSignIn.svelte';
  import ServerSignInFields from '../sign-in/ServerSignInFields.svelte';
  import Text from '../text/Text.svelte';

  let { found, onclose }: { found: FoundServer; onclose: () => void } = $props();

  const signIn = new ServerSignIn();
  const isAddress = $derived(/^https?:/i.test(found.server));

  function submit() {
    const entry = { path: found.path, name: found.name, digest: found.digest };
    return signIn.add({ found: entry }, found.name, () => backend.call('add_found_server', entry));
  }
</script>

<FormDialog confirmation title="Add {found.name}" action={signIn.action} width={600} {submit} {onclose}>
  <div class="card mono wrap">
    {#each [found.server, ...found.variables] as line, index (index)}<p class="card-row"><Text of={line} /></p>{/each}
  </div>
  <p class="muted small wrap">From <Text of={found.path} />, which is left as it is.</p>
  <p>
    {#if !isAddress}This program is started now, as you and outside the sandbox.{/if}
    Its keys are stored as secrets, and its tools wait for review.
  </p>
  {#if isAddress}<ServerSignInFields {signIn} />{/if}
</FormDialog>
