<!-- An unsaved edit to lines that a later revision has changed too. It stays until the reviewer says what to do with it. -->
<script lang="ts">
  import type { Review } from '../backend/types';
  import Button from '../design/Button.svelte';
  import CopyButton from '../design/CopyButton.svelte';
  import Notice from '../design/Notice.svelte';
  import Text from '../text/Text.svelte';
  import type { Conflict } from './draft.svelte';

  interface Props {
    review: Review;
    conflict: Conflict;
    onresolve: (useMine: boolean) => void;
  }

  let { review, conflict, onresolve }: Props = $props();

  const exists = $derived(review.files.some(({ path, text }) => path === conflict.path && text !== null));
</script>

<Notice tone="warn">
  <b>Your unsaved edit does not fit this revision.</b>
  <Text of={conflict.path} /> has {exists ? 'changed at the same lines' : 'gone'} since revision {conflict.revision}.
  {#snippet actions()}
    {#if exists}<Button compact onclick={() => onresolve(true)}>Edit my version</Button>{/if}
    <CopyButton text={conflict.text} what="edited file" />
    <Button compact onclick={() => onresolve(false)}>Discard</Button>
  {/snippet}
</Notice>
