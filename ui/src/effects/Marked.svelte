<!-- The start of a tool's text, with its differing parts marked. -->
<script lang="ts">
  import { spansOf } from '../code/spans';
  import { clip, type Piece } from './marks';

  let { pieces, at, lines }: { pieces: Piece[]; at: number; lines: number } = $props();
  const { text, ranges, cut } = $derived(clip(pieces, at, lines));
</script>

{#each spansOf(text, [], ranges) as span, index (index)}{#if span.style === 'changed'}<mark>
      {span.text}
    </mark>{:else}<span class={span.style}>{span.text}</span>{/if}{/each}{#if cut}<span class="muted">
    &nbsp;…
  </span>{/if}
