<!-- What a call changed in a file. Folded, it shows only the first lines that were added or removed. -->
<script lang="ts">
  import Clipped from '../text/Clipped.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';

  let { diff, whole }: { diff: string; whole: boolean } = $props();

  const FIRST = 4;
  const lines = $derived(
    diff
      .replace(/\n$/, '')
      .split('\n')
      .filter((line) => whole || /^[+-]/.test(line)),
  );
  const shown = $derived(whole ? lines : lines.slice(0, FIRST));
</script>

<div class="diff">
  {#each shown as line, index (index)}
    <pre class={{ added: line[0] === '+', removed: line[0] === '-' }}>{#if whole}<Text of={line} />{:else}<Clipped
          of={line}
          at={160}
        />{/if}</pre>
  {/each}
</div>
{#if shown.length < lines.length}<p class="muted small">and {count(lines.length - shown.length, 'more line')}</p>{/if}

<style>
  .diff {
    overflow: clip;
    border-radius: 4px;
  }

  pre {
    padding-inline: 6px;
    color: var(--soft);
  }

  .added {
    background: var(--good-tint);
  }

  .removed {
    background: var(--bad-tint);
  }
</style>
