<!-- An agent's text, cut short where its length would push the evidence off the screen. -->
<script lang="ts">
  import Message from './Message.svelte';
  import Text from './Text.svelte';

  interface Props {
    of: string;
    at?: number;
    lines?: number;
    /** The core wrote it. */
    message?: boolean;
    /** Shows the whole, where `of` is only a part of it. */
    more?: () => void;
  }

  let { of, at = 240, lines = 3, message = false, more }: Props = $props();
  const Shown = $derived(message ? Message : Text);
  let whole = $state(false);
  const start = $derived(
    of
      .slice(0, at)
      .replace(/[\uD800-\uDBFF]$/, '')
      .split('\n', lines)
      .join('\n'),
  );
  const cut = $derived(!whole && start.length < of.trimEnd().length);
</script>

<Shown of={cut ? `${start}… ` : more ? `${of.trimEnd()} ` : of} />{#if cut || more}<button
    type="button"
    class="link"
    onclick={more ?? (() => (whole = true))}
  >
    Show all
  </button>{/if}

<style>
  button {
    font: 12px var(--sans);
  }
</style>
