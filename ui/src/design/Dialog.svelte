<!-- A modal dialog, open for as long as it is mounted. -->
<script lang="ts">
  import { onMount, type Snippet } from 'svelte';
  import { isTopmost, showModal } from './dialogs';

  interface Props {
    label: string;
    width?: number;
    /** Whether a click outside closes it. A dialog that holds typed text should not. */
    light?: boolean;
    onclose: () => void;
    children: Snippet;
  }

  let { label, width = 460, light = false, onclose, children }: Props = $props();
  let dialog: HTMLDialogElement;

  onMount(() => {
    const opener = document.activeElement;
    const closed = showModal(dialog);
    dialog.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    return () => {
      closed();
      if (opener instanceof HTMLElement && isTopmost(opener)) opener.focus({ preventScroll: true });
    };
  });

  function oncancel(event: Event) {
    event.preventDefault();
    onclose();
  }
</script>

<dialog
  bind:this={dialog}
  aria-label={label}
  style:width="{width}px"
  {oncancel}
  {onclose}
  onmousedown={(event) => light && event.target === dialog && onclose()}
>
  {@render children()}
</dialog>

<style>
  dialog {
    max-width: calc(100vw - 48px);
    max-height: 84vh;
    margin: 10vh auto auto;
    padding: 0;
    border: 1px solid var(--line-strong);
    border-radius: 12px;
    background: var(--surface);
    box-shadow: var(--shadow);
    color: var(--text);
    outline: none;
  }

  /* An older WebKit does not pass custom properties on to the backdrop. */
  dialog::backdrop {
    background: var(--scrim, #0007);
  }
</style>
