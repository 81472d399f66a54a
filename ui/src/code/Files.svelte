<!-- Every file of a version or a diff, as one virtual list. -->
<script lang="ts" generics="N extends Note">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import UnfoldVertical from '@lucide/svelte/icons/unfold-vertical';
  import { tick, type Snippet } from 'svelte';
  import { SvelteMap, SvelteSet } from 'svelte/reactivity';
  import type { DiffLine, FileCoverage, FileDiff } from '../backend/types';
  import InlineList from '../design/InlineList.svelte';
  import { diffLayout } from '../shell/preferences.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import { colour, type Colours } from './colours';
  import Line from './Line.svelte';
  import { holdsLine, LINES_A_ROW, rowsOf, type Note, type Row } from './rows';

  interface Props {
    files: FileDiff[];
    /** False where there is nothing to compare with, so that new code is not a wall of green. */
    diff: boolean;
    coverage?: FileCoverage[];
    notes?: N[];
    note?: Snippet<[N]>;
    oncomment?: (file: string, line: number) => void;
  }

  let { files, diff, coverage = [], notes = [], note, oncomment }: Props = $props();

  const opened = new SvelteMap<string, boolean>();
  const unfolded = new SvelteSet<string>();
  const colours = new SvelteMap<FileDiff, Colours | null>();
  let list = $state<InlineList<Row<N>>>();
  let target = $state.raw<{ file: string; line: number } | null>(null);

  const missed = $derived(new Map(coverage.map(({ file, missed }) => [file, new Set(missed)])));
  const rows = $derived(
    files.flatMap((file) => {
      const own = notes.filter((note) => note.file === file.path);
      const open = opened.get(file.path) ?? (!diff || file.status !== 'same' || own.length > 0);
      return rowsOf(file, own, { open, whole: unfolded.has(file.path), split: diffLayout.value === 'split' });
    }),
  );

  const keepMounted = $derived(
    rows.flatMap((row, index) => (row.kind === 'note' && row.note.keepMounted ? [index] : [])),
  );

  // Derived, so that a change beside the files does not have them parsed and coloured again.
  const toColour = $derived(files);
  $effect(() => {
    const [wanted, stop] = [toColour, new AbortController()];
    // After the first paint, so that moving through the queue never waits for a parser.
    const timer = setTimeout(async () => {
      for (const file of wanted) {
        const found = await colour(file, stop.signal).catch(() => null);
        if (stop.signal.aborted) return;
        colours.set(file, found);
      }
    }, 30);
    return () => {
      clearTimeout(timer);
      stop.abort();
      colours.clear();
    };
  });

  export async function show(file: string, line: number) {
    const find = () => rows.findIndex((row) => row.file.path === file && holdsLine(row, line));
    opened.set(file, true);
    if (find() < 0) unfolded.add(file);
    target = { file, line };
    await tick();
    const index = find() < 0 ? rows.findIndex((row) => row.file.path === file) : find();
    if (index >= 0) list?.show(index);
  }
</script>

{#snippet code(file: FileDiff, line: DiffLine | null, numbers: ('old' | 'new')[])}
  {#if line}
    {const number = $derived(numbers.includes('new') ? line.new : null)}
    <Line
      {line}
      {numbers}
      {diff}
      colours={colours.get(file)}
      missed={number !== null && !!missed.get(file.path)?.has(number)}
      target={target?.file === file.path && target.line === number}
      oncomment={oncomment && number !== null ? () => oncomment(file.path, number) : undefined}
    />
  {:else}
    <div class="absent"></div>
  {/if}
{/snippet}

<InlineList bind:this={list} items={rows} key={(row) => row.key} rowHeight={20 * LINES_A_ROW} {keepMounted}>
  {#snippet row(row)}
    {const { file } = $derived(row)}
    {#if row.kind === 'head'}
      <button type="button" class="head row" aria-expanded={row.open} onclick={() => opened.set(file.path, !row.open)}>
        {#if row.open}<ChevronDown class="muted" />{:else}<ChevronRight class="muted" />{/if}
        <b class="mono wrap"><Text of={file.path} /></b>
        {#if diff && file.status !== 'modified'}
          <span class="muted small">{file.status === 'same' ? 'unchanged' : file.status}</span>
        {/if}
        <span class="grow"></span>
        {#if file.binary}
          <span class="badge warn">Binary, not shown</span>
        {:else if diff}
          {#if row.added}<span class="good toned small figure">+{row.added}</span>{/if}
          {#if row.removed}<span class="bad toned small figure">−{row.removed}</span>{/if}
        {:else}
          <span class="muted small figure">{count(file.lines.length, 'line')}</span>
        {/if}
      </button>
    {:else if row.kind === 'end'}
      <div class={['end', { open: row.open && file.lines.length > 0 }]}></div>
    {:else}
      <div class={['body', { pair: row.kind === 'pairs' }]}>
        {#if row.kind === 'lines'}
          {#each row.lines as line, index (index)}{@render code(file, line, diff ? ['old', 'new'] : ['new'])}{/each}
        {:else if row.kind === 'pairs'}
          {#each row.pairs as [left, right], index (index)}
            {@render code(file, left, ['old'])}
            {@render code(file, right, ['new'])}
          {/each}
        {:else if row.kind === 'fold'}
          <button type="button" class="fold row muted small" onclick={() => unfolded.add(file.path)}>
            <UnfoldVertical />{count(row.count, 'unchanged line')}
          </button>
        {:else}
          <div class="note">{@render note?.(row.note)}</div>
        {/if}
      </div>
    {/if}
  {/snippet}
</InlineList>

<style>
  .head {
    width: 100%;
    min-height: 34px;
    padding: 0 12px 0 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--sunken);
    outline-offset: -2px;
  }

  .head[aria-expanded='true'] {
    border-radius: 8px 8px 0 0;
  }

  .body {
    border-inline: 1px solid var(--line);
  }

  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
  }

  .pair > :global(:nth-child(even)) {
    border-left: 1px solid var(--line);
  }

  .absent {
    background: var(--sunken);
  }

  .fold {
    width: 100%;
    height: 26px;
    padding-left: 32px;
    background: var(--sunken);
    outline-offset: -2px;
  }

  .fold:hover {
    color: var(--accent);
  }

  .note {
    padding: 5px 10px 5px 58px;
  }

  .end {
    padding-bottom: 10px;
  }

  .end.open::before {
    content: '';
    display: block;
    height: 7px;
    border: 1px solid var(--line);
    border-top: 0;
    border-radius: 0 0 8px 8px;
  }
</style>
