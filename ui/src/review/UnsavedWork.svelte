<!-- Stays beside the decisions while the page scrolls, because none of them includes this work. -->
<script lang="ts">
  import type { Review } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Notice from '../design/Notice.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import type { Conflict, Draft } from './draft.svelte';
  import EditConflict from './EditConflict.svelte';

  interface Props {
    review: Review;
    draft: Draft;
    onopen: (dialog: 'edit' | 'narrow') => void;
  }

  let { review, draft, onopen }: Props = $props();

  const paths = $derived([...draft.edits.keys()]);
  const approvable = $derived(review.state === 'pending');

  function resolve(conflict: Conflict, useMine: boolean) {
    draft.resolve(conflict, useMine);
    if (useMine) onopen('edit');
  }
</script>

{#if paths.length || draft.conflicts.length || draft.narrowing}
  <div class="stack" style:--gap="6px">
    {#if paths.length}
      <Notice tone="warn">
        <b>Unsaved edit</b> to <Text of={paths.length > 1 ? count(paths.length, 'file') : paths.join()} />.
        {#if approvable}Approve leaves it out.{/if}
        {#snippet actions()}
          <Button compact key="e" onclick={() => onopen('edit')}>Go on editing</Button>
          <Button compact onclick={() => draft.edits.clear()}>Discard the edit</Button>
        {/snippet}
      </Notice>
    {/if}
    {#each draft.conflicts as conflict (conflict)}
      <EditConflict {review} {conflict} onresolve={(useMine) => resolve(conflict, useMine)} />
    {/each}
    {#if draft.narrowing}
      <Notice tone="warn">
        <b>Unsaved permissions.</b>
        {#if approvable}Approve leaves them out.{/if}
        {#snippet actions()}
          <Button compact onclick={() => onopen('narrow')}>Go on narrowing</Button>
          <Button compact onclick={() => (draft.narrowing = null)}>Discard them</Button>
        {/snippet}
      </Notice>
    {/if}
  </div>
{/if}

<style>
  div {
    padding: 10px 20px 4px;
  }
</style>
