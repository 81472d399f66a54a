<script lang="ts">
  import FormDialog from '../design/FormDialog.svelte';
  import { callWithConfirmation } from '../shell/confirmations.svelte';
  import { keep, toast } from '../shell/toasts.svelte';

  let { known, onset, onclose }: { known: string; onset?: (name: string) => Promise<unknown>; onclose: () => void } =
    $props();
  let typed = $state('');
  let value = $state('');
  const name = $derived(known || typed.trim());

  async function submit() {
    const { kept_in: place, warnings } = await callWithConfirmation('set_secret', { name, value });
    await onset?.(name);
    toast(`${name} is kept in ${place === 'keyring' ? 'the keyring' : 'a private file, as no keyring is available'}`);
    if (warnings.length)
      keep({ kind: 'warning', message: `The value of ${name} is also kept elsewhere`, hint: warnings.join('\n') });
  }
</script>

<FormDialog title={known ? `Set ${known}` : 'Add a secret'} action="Save" ready={!!name && !!value} {submit} {onclose}>
  {#if !known}
    <label class="field">
      <span class="label">Name</span>
      <input class="input mono" placeholder="API_TOKEN" spellcheck="false" data-autofocus bind:value={typed} />
    </label>
  {/if}
  <label class="field">
    <span class="label">Value</span>
    <input class="input mono" type="password" autocomplete="off" data-autofocus bind:value />
  </label>
  <p class="muted small">It is never shown again.</p>
</FormDialog>
