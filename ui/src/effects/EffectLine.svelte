<!-- One effect with the start of what it sends or writes. It opens to all of that. -->
<script lang="ts">
  import BookOpen from '@lucide/svelte/icons/book-open';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import Database from '@lucide/svelte/icons/database';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import FilePen from '@lucide/svelte/icons/file-pen';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FileSymlink from '@lucide/svelte/icons/file-symlink';
  import Globe from '@lucide/svelte/icons/globe';
  import Plug from '@lucide/svelte/icons/plug';
  import Send from '@lucide/svelte/icons/send';
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import Trash from '@lucide/svelte/icons/trash-2';
  import Wrench from '@lucide/svelte/icons/wrench';
  import type { Effect } from '../backend/types';
  import Block from '../text/Block.svelte';
  import Text from '../text/Text.svelte';
  import { describe } from './describe';
  import { detailsOf } from './details';
  import FileDiff from './FileDiff.svelte';
  import Marked from './Marked.svelte';
  import { unmarked, type Marks } from './marks';

  interface Props {
    effect: Effect;
    marks?: Marks;
    /** It may not have happened. */
    planned?: boolean;
    /** It starts open. */
    whole?: boolean;
  }

  let { effect: shown, marks, planned = false, whole = false }: Props = $props();

  const ICONS = {
    request: Send,
    create: FilePlus,
    change: FilePen,
    delete: Trash,
    rename: FileSymlink,
    connect: Plug,
    call: Wrench,
    state: Database,
    knowledge: BookOpen,
    model: Sparkles,
    more: Ellipsis,
    unseen: EyeOff,
  };
  const TARGET_LENGTH = 300;
  let open = $derived(whole);
  const { verb, target, weight, note: outcome, payload } = $derived(describe(shown));
  const unsent = $derived(planned && shown.kind === 'request' && shown.status === null);
  const note = $derived(unsent ? 'not sent' : outcome);
  const parts = $derived(marks ?? unmarked(shown, open));
  const Icon = $derived.by(() => {
    if (shown.kind === 'request' && weight === 'read') return Globe;
    return weight === 'delete' && shown.kind !== 'call' ? Trash : ICONS[shown.kind];
  });
  const diff = $derived(shown.kind === 'change' && !marks ? shown.diff : null);
  const opens = $derived(
    payload !== undefined ||
      target.length > TARGET_LENGTH ||
      target.includes('\n') ||
      (shown.kind === 'request' && Object.keys(shown.headers).length > 0) ||
      (shown.kind === 'change' && !!shown.diff) ||
      (shown.kind === 'delete' && !!shown.text),
  );
  const label = $derived(open ? 'Show less' : 'Show the whole effect');
</script>

<div class="effect {weight}">
  <Icon />
  <b class="verb">
    {#if parts.verb}<mark><Text of={verb} /></mark>{:else}<Text of={verb} />{/if}
  </b>
  <span class={['target', { mono: shown.kind !== 'unseen' && shown.kind !== 'more' }]}>
    <Marked pieces={parts.target} at={open ? Infinity : TARGET_LENGTH} lines={open ? 100 : 1} />
  </span>
  {#if opens}
    <button type="button" class="aside row muted" title={label} aria-expanded={open} onclick={() => (open = !open)}>
      {note}{#if open}<ChevronUp />{:else}<ChevronDown />{/if}<span class="spoken">{label}</span>
    </button>
  {:else}
    <span class="aside fixed muted">{note}</span>
  {/if}
  {#if diff}
    <div class="detail"><FileDiff {diff} whole={open} /></div>
  {:else if !open || marks}
    {#each parts.details as { label, pieces }, index (index)}
      <pre class="detail soft">{#if label}<span class="label muted">{label}</span>{/if}<Marked
          {pieces}
          at={open ? 20_000 : marks ? 480 : 200}
          lines={open ? 500 : marks ? 8 : 3}
        /></pre>
    {/each}
  {/if}
  {#if open}
    {#each whole && diff ? [] : detailsOf(shown) as { title, text } (title)}
      <div class="detail field"><span class="caption">{title}</span><Block label={title} of={text} /></div>
    {/each}
  {/if}
</div>

<style>
  .effect {
    display: grid;
    grid-template-columns: 15px minmax(58px, max-content) minmax(0, 1fr) auto;
    align-items: start;
    gap: 1px 8px;
    line-height: 20px;
  }

  .effect > :global(svg) {
    margin-top: 2.5px;
  }

  .effect > :global(svg),
  .verb {
    color: var(--ink);
  }

  .verb {
    max-width: 120px;
    font-size: 12.5px;
    overflow-wrap: anywhere;
  }

  .read {
    --ink: var(--muted);
    color: var(--soft);
  }

  .read .verb {
    font-weight: 400;
  }

  .change {
    --ink: var(--text);
  }

  .unknown {
    --ink: var(--warn);
  }

  .delete {
    --ink: var(--deletion, var(--bad));
  }

  .delete .target {
    color: var(--ink);
    font-weight: 600;
  }

  .target {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .aside {
    position: relative;
    gap: 3px;
    min-height: 20px;
    font-size: 11px;
    white-space: nowrap;
  }

  .fixed {
    padding-right: 18px;
  }

  button:hover {
    color: var(--text);
  }

  .detail {
    grid-column: 3 / -1;
    line-height: 18px;
  }

  .field {
    gap: 2px;
    margin-block: 2px 4px;
  }

  .label {
    margin-right: 8px;
    font: 11px var(--sans);
  }

  .effect :global(mark) {
    border-radius: 3px;
    background: var(--mark);
    box-shadow: 0 0 0 1px var(--mark);
    color: var(--text);
  }
</style>
