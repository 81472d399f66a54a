<!-- An entry by its first chunk, or a chunk that a search found. -->
<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import TextQuote from '@lucide/svelte/icons/text-quote';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import type { KnowledgeEntry, KnowledgeHit } from '../backend/types';
  import Button from '../design/Button.svelte';
  import PanelDialog from '../design/PanelDialog.svelte';
  import { attempt } from '../shell/toasts.svelte';
  import Block from '../text/Block.svelte';
  import Clipped from '../text/Clipped.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';

  interface Props {
    chunk: KnowledgeEntry | KnowledgeHit;
    /** Reads the whole entry. */
    read: () => Promise<string>;
    ondelete: () => void;
  }

  let { chunk, read, ondelete }: Props = $props();
  let whole = $state<string>();

  const showWhole = () => attempt(async () => (whole = await read()));

  const MOST_TAGS = 4;
  const Icon = $derived(chunk.source_path ? FileText : TextQuote);
  const title = $derived(chunk.source_path ?? `Text ${chunk.entry}`);
  // Blank lines would use up the few that a row shows.
  const text = $derived(chunk.content.replace(/\n\s*\n/g, '\n'));
</script>

<div class="entry" role="listitem">
  <div class="row">
    <Icon class="muted" />
    <b class="truncate"><Text of={title} /></b>
    <span class="badge accent"><Text of={chunk.type.slice(0, 24)} /></span>
    {#each chunk.tags.slice(0, MOST_TAGS) as tag, index (index)}
      <span class="badge neutral"><Text of={tag.slice(0, 16)} /></span>
    {/each}
    {#if chunk.tags.length > MOST_TAGS}<span class="muted small">+{chunk.tags.length - MOST_TAGS}</span>{/if}
    <span class="grow"></span>
    <span class="muted small figure">
      {#if 'score' in chunk}
        Chunk {chunk.position + 1} · score {chunk.score.toFixed(2)}
      {:else if chunk.chunks > 1}
        First of {count(chunk.chunks, 'chunk')}
      {/if}
    </span>
    <Button kind="quiet" compact icon={Trash2} label="Delete {title}" onclick={ondelete} />
  </div>
  <p class="reading soft wrap">
    <Clipped
      of={text}
      at={'score' in chunk ? 1000 : 260}
      lines={'score' in chunk ? 12 : 3}
      more={'score' in chunk || chunk.chunks > 1 ? showWhole : undefined}
    />
  </p>
</div>

{#if whole !== undefined}
  <PanelDialog title="The whole entry" onclose={() => (whole = undefined)}>
    <code class="muted wrap"><Text of={title} /></code>
    <Block label="Its text" of={whole} />
  </PanelDialog>
{/if}

<style>
  .entry {
    padding: 8px 14px 10px 20px;
  }

  p {
    padding: 1px 32px 0 23px;
  }
</style>
