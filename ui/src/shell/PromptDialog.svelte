<script lang="ts">
  import { untrack } from 'svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import Message from '../text/Message.svelte';
  import Text from '../text/Text.svelte';
  import { prompt, type Question } from './prompt.svelte';

  let { question }: { question: Question } = $props();
  let text = $state(untrack(() => question.field?.initial) ?? '');
  const { field } = $derived(question);
</script>

<FormDialog
  title={question.title}
  action={question.action}
  confirmation={!field}
  ready={!field || !!field.optional || text.trim() !== ''}
  submit={() => question.submit(text.trim())}
  onclose={() => (prompt.question = null)}
>
  {#if question.body}<p class="soft wrap"><Message of={question.body} /></p>{/if}
  {#if question.quote}<pre class="well"><Text of={question.quote} /></pre>{/if}
  {#if field}
    <label class="field" oninput={() => field.oninput?.(text)}>
      <span class="label">{field.label}</span>
      {#if field.multiline}
        <textarea class="input" rows="3" placeholder={field.placeholder} data-autofocus bind:value={text}></textarea>
      {:else}
        <input class="input" placeholder={field.placeholder} spellcheck="false" data-autofocus bind:value={text} />
      {/if}
    </label>
  {/if}
</FormDialog>
