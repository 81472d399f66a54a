<script lang="ts">
  import FlaskConicalOff from '@lucide/svelte/icons/flask-conical-off';
  import type { Review } from '../backend/types';
  import Files from '../code/Files.svelte';
  import Button from '../design/Button.svelte';
  import { toneOf } from '../design/status';
  import Message from '../text/Message.svelte';
  import Text from '../text/Text.svelte';
  import { actorName } from '../text/units';
  import CommentField from './CommentField.svelte';
  import type { Draft } from './draft.svelte';
  import FindingLine from './FindingLine.svelte';
  import { notesOf, type ReviewNote } from './notes';

  let { review, draft }: { review: Review; draft: Draft } = $props();
  let view = $state<Files<ReviewNote>>();

  const { files } = $derived(review);

  export const show = (file: string, line: number) => view?.show(file, line);
</script>

<Files
  bind:this={view}
  {files}
  diff={files.some(({ status }) => status !== 'added')}
  coverage={review.coverage?.files}
  notes={notesOf(review, draft)}
  oncomment={review.state === 'pending' ? (file, line) => draft.edit(draft.add(file, line)) : undefined}
>
  {#snippet note(note)}
    {#if note.kind === 'finding'}
      <div class="box {'reason' in note.finding ? 'neutral' : toneOf(note.finding.severity)}">
        <FindingLine {review} finding={note.finding} />
      </div>
    {:else if note.kind === 'survivors'}
      <p class="row top muted small">
        <FlaskConicalOff /><span class="wrap">No test noticed: <Message of={note.changes.join('; ')} /></span>
      </p>
    {:else if note.kind === 'comment'}
      <p class="box accent wrap"><b><Text of={actorName(note.author)} /></b> <Text of={note.text} /></p>
    {:else if note.key === draft.open}
      <CommentField {draft} comment={note.comment} />
    {:else}
      <div class="box neutral row top" role="group" aria-label="Unsent comment on line {note.line}">
        <div class="grow">
          <p class="wrap"><Text of={note.comment.text} /></p>
          <p class="muted small">It is sent when you request changes or reject.</p>
        </div>
        <Button compact kind="quiet" onclick={() => draft.remove(note.key)}>Discard</Button>
        <Button compact onclick={() => draft.edit(note.key)}>Edit</Button>
      </div>
    {/if}
  {/snippet}
</Files>

<style>
  .box {
    padding: 6px 6px 6px 10px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    background: var(--tint);
  }
</style>
