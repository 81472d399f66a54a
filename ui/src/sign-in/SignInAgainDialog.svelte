<script lang="ts">
  import type { SignInTarget } from '../backend/types';
  import FormDialog from '../design/FormDialog.svelte';
  import { SignIn } from './signIn.svelte';
  import SignInFields from './SignInFields.svelte';

  let { name, target, onclose }: { name: string; target: SignInTarget; onclose: () => void } = $props();

  const signIn = new SignIn();
</script>

<FormDialog
  title="Sign in again for {name}"
  action="Sign in"
  width={600}
  submit={() => signIn.run(target, name)}
  {onclose}
>
  <SignInFields {signIn} scopesAbout="What you leave blank stays as it was the last time." />
</FormDialog>
