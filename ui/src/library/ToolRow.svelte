<script lang="ts">
  import type { ToolSummary } from '../backend/types';
  import Switch from '../design/Switch.svelte';
  import { isSwitch, KINDS, parseEntry } from '../permissions/entries';
  import { ICONS } from '../permissions/icons';
  import { to } from '../shell/route';
  import Ago from '../text/Ago.svelte';
  import Text from '../text/Text.svelte';
  import { digits, duration, percent } from '../text/units';
  import { RUNTIMES } from './runtimes';

  interface Props {
    tool: ToolSummary;
    /** How the core found it, if it does not hold every word that was typed. */
    matchedBy: string | undefined;
    current: boolean;
    onopen: () => void;
    onswitch: (enabled: boolean) => Promise<unknown>;
  }

  let { tool, matchedBy, current, onopen, onswitch }: Props = $props();

  const UNRELIABLE = 0.9;
  const entries = $derived(tool.permissions.map(parseEntry));
  const grave = $derived(entries.findLast(({ kind }) => kind === 'native' || kind === 'reveal'));
  const gravest = $derived(grave ?? entries.find(({ kind }) => kind === 'tcp') ?? entries[0]);
  const { enabled } = $derived(tool);
</script>

<div class={['entry columns', { current }]} role="listitem">
  <div>
    <div class="row">
      <a
        class={['cover truncate', { muted: !enabled }]}
        href={to.tool(tool.name)}
        aria-current={current}
        onclick={onopen}
      >
        <b>{tool.name}</b>
      </a>
      <span class="muted small figure">{tool.version}</span>
      {#if !enabled}<span class="badge neutral">Disabled</span>{/if}
      {#if matchedBy}<span class="badge neutral">{matchedBy === 'meaning' ? 'By meaning' : 'By keyword'}</span>{/if}
    </div>
    <p class="truncate muted small"><Text of={tool.description.slice(0, 200)} /></p>
  </div>
  <span class="soft small truncate">{tool.runtime ? RUNTIMES[tool.runtime] : 'Instructions'}</span>
  <span class={['row small permission', grave ? 'bad toned' : gravest ? 'soft' : 'muted']}>
    {#if gravest}
      {const Icon = $derived(ICONS[gravest.kind])}
      <Icon aria-label={KINDS[gravest.kind].noun} role="img" />
      <span class="truncate"><Text of={isSwitch(gravest.kind) ? KINDS[gravest.kind].noun : gravest.value} /></span>
      {#if entries.length > 1}<span class="muted">+{entries.length - 1}</span>{/if}
    {:else}
      None
    {/if}
  </span>
  <span class="number figure"><span class="spoken">Calls:</span>{tool.calls ? digits(tool.calls) : '–'}</span>
  <span class={['number figure', { 'warn low': (tool.success_rate ?? 1) < UNRELIABLE }]}>
    <span class="spoken">Success:</span>{percent(tool.success_rate)}
  </span>
  <span class="number figure"><span class="spoken">p95:</span>{duration(tool.p95)}</span>
  <span class="number">
    {#if tool.last_used}<Ago at={tool.last_used} />{:else}Never{/if}
  </span>
  <span class="switch"><Switch on={enabled} label="Enable {tool.name}" change={onswitch} /></span>
</div>

<style>
  .entry {
    height: 52px;
  }

  .permission {
    gap: 5px;
  }

  .number {
    color: var(--soft);
    font-size: 12px;
    text-align: right;
  }

  .low {
    color: var(--tone);
    font-weight: 600;
  }

  .switch {
    display: flex;
    justify-content: flex-end;
  }
</style>
