<script lang="ts">
  import { untrack } from 'svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import Message from '../text/Message.svelte';
  import type { Confirmation } from './confirmations.svelte';

  let { confirmation }: { confirmation: Confirmation } = $props();

  // Fixed, because the dialog closes after its answer, and must not then answer the next question.
  const { title, action, message, answer } = untrack(() => confirmation);
</script>

<FormDialog {title} {action} confirmation destructive submit={async () => answer(true)} onclose={() => answer(false)}>
  <p class="soft wrap"><Message of={message} /></p>
</FormDialog>
