<script lang="ts">
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import Search from '@lucide/svelte/icons/search';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import type { Overview } from '../backend/types';
  import icon from '../design/icon.svg';
  import { digits } from '../text/units';
  import { offer, run, runById } from './commands.svelte';
  import { actionHistory } from './history.svelte';
  import Keys from './Keys.svelte';
  import { router } from './router.svelte';
  import { SCREENS, sectionOf } from './screens';
  import { undoCommand } from './undo';

  let { overview, held }: { overview: Overview | undefined; held: number } = $props();

  const counts: Record<string, number | undefined> = $derived({
    review: overview?.queue,
    held,
    library: overview?.tools,
    runs: overview?.running,
  });
  const undo = $derived(actionHistory.last && undoCommand(actionHistory.last));

  offer(() => [undo]);
</script>

<nav aria-label="Screens">
  <div class="brand row"><img src={icon} alt="" width="24" height="24" /><b class="name">Toolcrib</b></div>
  {#each SCREENS as screen (screen.id)}
    {const count = $derived(counts[screen.id])}
    <a
      class="item row"
      href={screen.address}
      title={screen.title}
      aria-current={sectionOf(router.route) === screen.id ? 'page' : undefined}
    >
      <screen.icon />
      <span class="name grow">{screen.title}</span>
      {#if count}<span class="count figure {screen.id}">{digits(count)}</span>{/if}
    </a>
  {/each}
  <div class="grow"></div>
  {#if undo && actionHistory.last?.undo}
    <button class="item row" title={undo.title} aria-label={undo.title} onclick={() => run(undo)}>
      <Undo2 /><span class="name grow">Undo…</span><span class="keys" aria-hidden="true"><Keys of="u" /></span>
    </button>
  {/if}
  <button class="item row" title="Commands" onclick={() => runById('palette')}>
    <Search /><span class="name grow">Commands</span><span class="keys" aria-hidden="true"><Keys of="mod+k" /></span>
  </button>
  <button class="item row" title="Shortcuts" onclick={() => runById('shortcuts')}>
    <Keyboard /><span class="name grow">Shortcuts</span><span class="keys" aria-hidden="true"><Keys of="?" /></span>
  </button>
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 2px;
    width: 196px;
    padding: 6px 8px 10px;
  }

  .brand {
    height: var(--bar);
    padding: 0 5px;
    font-size: 14px;
    letter-spacing: -0.01em;
  }

  .item {
    position: relative;
    gap: 10px;
    height: 32px;
    padding: 0 8px 0 10px;
    border-radius: var(--radius);
    color: var(--soft);
    font-weight: 500;
  }

  .item:hover,
  .item[aria-current] {
    background: var(--pressed);
    color: var(--text);
  }

  .keys {
    display: flex;
  }

  .count {
    min-width: 18px;
    padding: 0 5px;
    border-radius: 9px;
    color: var(--muted);
    font-size: 11px;
    line-height: 18px;
    text-align: center;
  }

  .count.review {
    background: var(--accent-fill);
    color: #fff;
  }

  .count.held {
    background: var(--warn);
    color: var(--surface);
    font-weight: 600;
  }

  @media (max-width: 1239px) {
    nav {
      width: 51px;
    }

    .name {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }

    .keys,
    .count.library {
      display: none;
    }

    .count.runs {
      background: var(--line-strong);
      color: var(--text);
    }

    .count {
      position: absolute;
      top: -2px;
      right: -4px;
      min-width: 15px;
      padding: 0 4px;
      font-size: 10px;
      line-height: 15px;
    }
  }
</style>
