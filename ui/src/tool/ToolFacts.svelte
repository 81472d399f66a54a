<script lang="ts">
  import type { ToolDetail } from '../backend/types';
  import { RUNTIMES } from '../library/runtimes';
  import { entriesOf, written } from '../permissions/entries';
  import Entry from '../permissions/Entry.svelte';
  import OverrideBadge from '../permissions/OverrideBadge.svelte';
  import { to } from '../shell/route';
  import Ago from '../text/Ago.svelte';
  import Text from '../text/Text.svelte';
  import { actorName, shortDigest } from '../text/units';

  let { tool }: { tool: ToolDetail } = $props();
  const version = $derived(tool.versions.find(({ version }) => version === tool.version));
</script>

{#snippet tools(title: string, names: string[])}
  <dt class="caption">{title}</dt>
  <dd class="dotted">
    {#each names as name (name)}
      <span><a class="link" href={to.tool(name)}>{name}</a></span>
    {:else}
      <span class="muted">No other tool</span>
    {/each}
  </dd>
{/snippet}

<dl>
  <dt class="caption">Runtime</dt>
  <dd>{tool.runtime ? RUNTIMES[tool.runtime] : 'Instructions only'}</dd>
  {#if tool.runtime}
    <dt class="caption">Permissions</dt>
    {#each entriesOf(tool.effective_permissions) as entry (written(entry))}
      <dd><Entry of={entry} /><span class="override"><OverrideBadge {entry} overrides={tool} /></span></dd>
    {:else}
      <dd>None</dd>
    {/each}
  {/if}
  {#if version}
    <dt class="caption">Version {version.version}</dt>
    <dd>Written by <Text of={actorName(version.agent)} /></dd>
    <dd>Approved by <Text of={actorName(version.approved_by)} />, <Ago at={version.approved_at} /></dd>
    {#if version.withdrawn}<dd class="warn toned">That approval was withdrawn.</dd>{/if}
    <dd><code class="muted" title={tool.digest}>{shortDigest(tool.digest)}</code></dd>
  {/if}
  {#if tool.usage.last_used}
    <dt class="caption">Last used</dt>
    <dd><Ago at={tool.usage.last_used} /></dd>
  {/if}
  {#if tool.category}
    <dt class="caption">Category</dt>
    <dd><Text of={tool.category} /></dd>
  {/if}
  {#if tool.tags.length}
    <dt class="caption">Tags</dt>
    <dd class="row wrapping tags">
      {#each tool.tags as tag, index (index)}<span class="badge neutral"><Text of={tag.slice(0, 32)} /></span>{/each}
    </dd>
  {/if}
  {#if tool.packages.length}
    <dt class="caption">Packages</dt>
    {#each tool.packages as { name, version } (name)}<dd class="mono"><Text of="{name} {version}" /></dd>{/each}
  {/if}
  {#if tool.libraries.length}{@render tools('Uses code from', tool.libraries)}{/if}
  {@render tools('Needed by', tool.dependents)}
</dl>

<style>
  dl {
    padding-left: 20px;
    border-left: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  dd + dt {
    margin-top: 14px;
  }

  .override {
    display: flex;
    padding-left: 23px;
  }

  .tags {
    gap: 4px;
    margin-top: 3px;
  }
</style>
