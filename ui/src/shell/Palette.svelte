<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import Wrench from '@lucide/svelte/icons/wrench';
  import { tick } from 'svelte';
  import { backend } from '../backend';
  import type { ProposalState, ProposalSummary } from '../backend/types';
  import Dialog from '../design/Dialog.svelte';
  import { liveCatalog } from '../library/catalog';
  import { searchTools } from '../library/search';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { isOpen, standingOf } from '../review/states';
  import { matcher } from '../text/matcher';
  import Text from '../text/Text.svelte';
  import { available, run, type Command } from './commands.svelte';
  import Keys from './Keys.svelte';
  import { to } from './route';
  import { router } from './router.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const PER_KIND = 6;
  const commands = available().filter((command) => !command.motion && command.id !== 'palette');
  const catalog = liveCatalog();
  // An approved one is found as its tool.
  const states: ProposalState[] = ['checking', 'needs_code', 'failed', 'pending', 'changes_requested', 'rejected'];
  const proposals = liveQuery(() => backend.call('proposals', { states }), { on: anyOf('proposal') });

  let text = $state('');
  let cursor = $state(0);

  const proposalCommand = (row: ProposalSummary) => ({
    id: `proposal:${row.id}`,
    title: row.tool,
    note: `Proposal ${row.id} · ${standingOf(row).title}`,
    icon: Inbox,
    run: () => router.go(to.review(row.id)),
  });

  const found = $derived.by((): (Command & { note?: string })[] => {
    if (!text.trim()) return commands;
    const matches = matcher(text);
    const named = (proposals.value ?? []).filter(({ id, tool }) => matches(tool) || String(id) === text.trim());
    const open = named.filter(({ state }) => isOpen(state));
    const rejected = named.filter(({ state }) => !isOpen(state)).reverse();
    return [
      ...commands.filter((command) => matches(command.title)),
      ...open.slice(0, PER_KIND).map(proposalCommand),
      ...searchTools(catalog.value ?? [], text)
        .slice(0, PER_KIND)
        .map(({ name, description }) => ({
          id: `tool:${name}`,
          title: name,
          note: description,
          icon: Wrench,
          run: () => router.go(to.tool(name)),
        })),
      ...rejected.slice(0, PER_KIND).map(proposalCommand),
    ];
  });

  async function choose(command: Command | undefined) {
    if (!command) return;
    onclose();
    // The dialog hands the focus back first, so that a command can move it.
    await tick();
    run(command);
  }

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.isComposing || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (!step) return void choose(found[cursor]);
    cursor = (cursor + step + found.length) % Math.max(1, found.length);
    document.getElementById(`palette-${cursor}`)?.scrollIntoView({ block: 'nearest' });
  }
</script>

<Dialog label="Commands" width={580} light {onclose}>
  <input
    role="combobox"
    aria-label="Command, tool or proposal"
    aria-expanded={found.length > 0}
    aria-controls="palette-list"
    aria-activedescendant={found[cursor] ? `palette-${cursor}` : undefined}
    placeholder="Type a command, a tool or a proposal…"
    spellcheck="false"
    data-autofocus
    bind:value={text}
    oninput={() => (cursor = 0)}
    {onkeydown}
  />
  <div id="palette-list" role="listbox" aria-label="Matches" hidden={!found.length}>
    {#each found as command, index (command.id)}
      <button
        id="palette-{index}"
        class="row"
        role="option"
        tabindex="-1"
        aria-selected={index === cursor}
        onpointermove={() => (cursor = index)}
        onclick={() => choose(command)}
      >
        {#if command.icon}<command.icon class="muted" />{/if}
        <span class="title"><Text of={command.title} /></span>
        <span class="grow truncate muted"><Text of={command.note ?? ''} /></span>
        {#if command.key}<Keys of={command.key} />{/if}
      </button>
    {/each}
  </div>
  {#if !found.length}<p class="padded muted">Nothing matches.</p>{/if}
</Dialog>

<style>
  input {
    width: 100%;
    height: 48px;
    padding: 0 16px;
    border: 0;
    border-bottom: 1px solid var(--line);
    background: none;
    font-size: 14px;
    outline: none;
  }

  #palette-list {
    max-height: 386px;
    padding: 6px;
    overflow-y: auto;
  }

  button {
    gap: 10px;
    width: 100%;
    height: 34px;
    padding: 0 10px;
    border-radius: var(--radius);
  }

  .title {
    white-space: nowrap;
  }

  [aria-selected='true'] {
    background: var(--pressed);
  }
</style>
