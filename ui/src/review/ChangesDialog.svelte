<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import type { LineComment, Review } from '../backend/types';
  import Button from '../design/Button.svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import { spellOut } from '../text/invisible';
  import type { Draft } from './draft.svelte';
  import { lineProblem } from './lines';
  import { objections } from './verdict';

  interface Props {
    review: Review;
    draft: Draft;
    send: (message: string, comments: LineComment[]) => Promise<void>;
    onclose: () => void;
  }

  let { review, draft, send, onclose }: Props = $props();

  const suggested = untrack(() => spellOut(objections(review)));
  const message = $derived(draft.message ?? suggested);
  const paths = $derived(review.files.filter((file) => file.text !== null).map((file) => file.path));

  const problemOf = ({ file, line }: LineComment) =>
    lineProblem(review.files.find(({ path }) => path === file)?.text ?? '', line);
</script>

<FormDialog
  title="Request changes to {review.tool}"
  action="Send to the author"
  width={620}
  ready={(message.trim() !== '' || draft.written.length > 0) && !draft.written.some(problemOf)}
  submit={() => send(message.trim() || 'See the comments on its lines.', draft.written)}
  {onclose}
>
  <label class="field">
    <span class="label">What should change</span>
    <textarea
      class="input"
      rows={suggested ? 7 : 4}
      placeholder="Its author reads this, and can send a new revision."
      data-autofocus
      value={message}
      oninput={({ currentTarget }) => draft.write(currentTarget.value)}
      onfocus={({ currentTarget }) => draft.message === null && currentTarget.select()}></textarea>
    {#if suggested && draft.message === null}
      <span class="muted small">Drafted from the evidence. Type to replace it.</span>
    {/if}
  </label>
  {#each draft.comments as comment (comment.key)}
    {const problem = $derived(problemOf(comment))}
    <div class="comment">
      <select class="input" aria-label="File" bind:value={comment.file}>
        {#each paths as path (path)}<option value={path}>{spellOut(path)}</option>{/each}
      </select>
      <input
        class="input"
        type="number"
        min="1"
        required
        aria-label="Line"
        aria-invalid={!!problem}
        bind:value={comment.line}
      />
      <textarea class="input" rows="1" aria-label="Comment" placeholder="Comment" bind:value={comment.text}></textarea>
      <Button kind="quiet" icon={X} label="Remove the comment" onclick={() => draft.remove(comment.key)} />
      {#if problem}<p class="bad toned small" role="alert">{problem}</p>{/if}
    </div>
  {/each}
  <div><Button compact icon={Plus} onclick={() => draft.add(paths[0] ?? '', 1)}>Comment on a line</Button></div>
</FormDialog>

<style>
  .comment {
    display: grid;
    grid-template-columns: 160px 64px 1fr auto;
    align-items: start;
    gap: 6px;
  }

  .comment p {
    grid-column: 1 / -1;
  }
</style>
