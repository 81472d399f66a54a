<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Spinner from './Spinner.svelte';

  interface Props extends HTMLButtonAttributes {
    kind?: 'plain' | 'primary' | 'quiet' | 'danger';
    icon?: LucideIcon;
    /** The name of a button that shows only its icon. */
    label?: string;
    key?: string;
    busy?: boolean;
    compact?: boolean;
  }

  let {
    kind = 'plain',
    icon: Icon,
    label,
    key,
    busy = false,
    compact = false,
    children,
    onclick,
    ...rest
  }: Props = $props();

  /** A double click counts once: its second half may land on a dialog or a row that the first one brought there. */
  const clickOnce: Props['onclick'] = (event) => (event.detail > 1 ? event.preventDefault() : onclick?.(event));
</script>

<button
  type="button"
  class={['button', kind, { compact, square: !children }]}
  aria-label={label}
  title={label}
  aria-busy={busy}
  aria-keyshortcuts={key}
  onclick={clickOnce}
  {...rest}
>
  {#if busy}<Spinner />{:else if Icon}<Icon />{/if}
  {@render children?.()}
  {#if key}<kbd aria-hidden="true">{key.toUpperCase()}</kbd>{/if}
</button>
