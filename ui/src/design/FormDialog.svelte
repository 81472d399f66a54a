<!-- A dialog with one action. It closes when the action succeeds; if that fails, what was typed stays. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { Task } from '../live/task.svelte';
  import { MODIFIER } from '../shell/keys';
  import Text from '../text/Text.svelte';
  import Button from './Button.svelte';
  import Dialog from './Dialog.svelte';
  import { isTopmost } from './dialogs';
  import FailureNotice from './FailureNotice.svelte';

  interface Props {
    title: string;
    action: string;
    width?: number;
    ready?: boolean;
    /** It has no field. The focus starts on Cancel, so that the key that opened it cannot also agree. */
    confirmation?: boolean;
    /** Its action cannot be taken back, and has no shortcut: that may be the key that sent the form below. */
    destructive?: boolean;
    /** What is typed in it is lost when it closes, so Esc then has to be pressed twice. */
    guarded?: boolean;
    submit: () => Promise<unknown>;
    onclose: () => void;
    children: Snippet;
  }

  let {
    title,
    action,
    width,
    ready = true,
    confirmation = false,
    destructive = false,
    guarded = false,
    submit,
    onclose,
    children,
  }: Props = $props();
  const task = new Task();
  let form: HTMLFormElement;

  let typing = $state<'none' | 'unsaved' | 'warned'>('none');

  function onescape() {
    if (guarded && typing === 'unsaved') typing = 'warned';
    else onclose();
  }

  function onsubmit(event: Event) {
    event.preventDefault();
    const close = onclose;
    if (ready) void task.run(() => submit().then(close));
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    if (destructive || !isTopmost(form)) return;
    event.preventDefault();
    form.requestSubmit();
  }
</script>

<svelte:window {onkeydown} />

<Dialog label={title} {width} onclose={onescape}>
  <form bind:this={form} {onsubmit} oninput={() => (typing = 'unsaved')}>
    <div class="padded stack">
      <h2 class="wrap"><Text of={title} /></h2>
      {@render children()}
      <FailureNotice failure={task.failure} />
    </div>
    <div class="actions row">
      <span class="grow muted small" aria-live="polite">
        {#if typing === 'warned'}<span class="warn toned">Press <kbd>Esc</kbd> again to discard what you typed.</span>
        {:else if !destructive}<kbd>{MODIFIER}</kbd> <kbd>Enter</kbd>{/if}
      </span>
      <Button kind={destructive ? 'plain' : 'quiet'} data-autofocus={confirmation ? '' : undefined} onclick={onclose}>
        Cancel
      </Button>
      <Button kind={destructive ? 'danger' : 'primary'} type="submit" busy={task.busy} disabled={!ready}>
        {action}
      </Button>
    </div>
  </form>
</Dialog>

<style>
  h2 {
    font-size: 15px;
  }

  .actions {
    position: sticky;
    bottom: 0;
    padding: 10px 20px;
    border-top: 1px solid var(--line);
    background: var(--sunken);
  }
</style>
