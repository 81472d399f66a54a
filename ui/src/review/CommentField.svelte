<!-- The line comment that is being written. While it is open, what is typed goes into it and runs no shortcut. -->
<script lang="ts">
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { onMount, untrack } from 'svelte';
  import Button from '../design/Button.svelte';
  import { anyDialogOpen } from '../design/dialogs';
  import { runById } from '../shell/commands.svelte';
  import { belongsToFocus, isCharacter } from '../shell/keys';
  import type { Draft, DraftComment } from './draft.svelte';

  let props: { draft: Draft; comment: DraftComment } = $props();

  // Fixed, because they are needed after the row has gone.
  const { draft, comment } = untrack(() => props);
  let field: HTMLTextAreaElement;

  onMount(() => {
    // The list keeps a new row hidden until it has measured it, and a hidden field cannot take the focus.
    let frame = 0;
    const focus = () => {
      field.focus({ preventScroll: true });
      if (document.activeElement !== field && !anyDialogOpen()) frame = requestAnimationFrame(focus);
    };
    focus();
    return () => {
      cancelAnimationFrame(frame);
      // Later, because state that is read during a teardown is the state from before it.
      queueMicrotask(() => draft.close(comment.key));
    };
  });

  /** Takes the keys that are pressed anywhere but in a dialog or another field. */
  function onkeydowncapture(event: KeyboardEvent) {
    const { target, key } = event;
    if (anyDialogOpen() || event.isComposing || (target !== field && belongsToFocus(event))) return;
    if (key === 'Escape') return draft.close(comment.key);
    const pressesButton = key === ' ' && target instanceof Element && target.matches('button, input');
    if (target === field || pressesButton || !isCharacter(event)) return;
    event.stopPropagation();
    field.focus();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    // The dialog that this opens must not take the same key as its own cue to send.
    event.stopPropagation();
    draft.close(comment.key);
    runById('request-changes');
  }
</script>

<svelte:window {onkeydowncapture} />

<div class="stack" style:--gap="4px">
  <textarea
    bind:this={field}
    class="input"
    rows="2"
    aria-label="Your comment on line {comment.line}"
    placeholder="What should change here?"
    bind:value={comment.text}
    {onkeydown}></textarea>
  <div class="row">
    <span class="grow muted small">Shortcuts are off while you write.</span>
    <Button compact kind="quiet" icon={Trash2} onclick={() => draft.remove(comment.key)}>Discard</Button>
    <Button compact aria-keyshortcuts="Escape" onclick={() => draft.close(comment.key)}>
      Done<kbd aria-hidden="true">Esc</kbd>
    </Button>
  </div>
</div>
