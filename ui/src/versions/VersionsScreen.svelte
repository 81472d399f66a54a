<script lang="ts">
  import ArrowLeftRight from '@lucide/svelte/icons/arrow-left-right';
  import GitCompareArrows from '@lucide/svelte/icons/git-compare-arrows';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import { untrack } from 'svelte';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import Empty from '../design/Empty.svelte';
  import Pending from '../design/Pending.svelte';
  import { to as address } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import Crumbs from '../tool/Crumbs.svelte';
  import { liveTool } from '../tool/live';
  import Comparison from './Comparison.svelte';
  import { askToRollBack } from './rollback';

  let props: { name: string; from: string | null; to: string | null } = $props();

  const name = untrack(() => props.name);
  const query = liveTool(() => name);
  const tool = $derived(query.value);
  const versions = $derived(tool?.versions ?? []);
  const to = $derived(props.to ?? versions[0]?.version);
  const from = $derived(props.from ?? versions.find(({ version }) => version !== to)?.version);

  const choose = (from?: string, to?: string) => router.replace(address.versions(name, from, to));
  const restorable = $derived(
    [...new Set([from, to])].flatMap((side) =>
      versions.filter(({ version, live, withdrawn }) => version === side && !live && !withdrawn),
    ),
  );
</script>

{#snippet picker(label: string, value: string | undefined, onchange: (version: string) => void)}
  <select class="input figure" aria-label={label} {value} onchange={(event) => onchange(event.currentTarget.value)}>
    {#each versions as { version, live, withdrawn } (version)}
      <option value={version}>
        {version}{live ? (tool?.enabled ? ' (live)' : ' (disabled)') : withdrawn ? ' (withdrawn)' : ''}
      </option>
    {/each}
  </select>
{/snippet}

<div class="bar">
  <Crumbs
    path={[
      ['Library', address.library()],
      [tool?.name ?? name, address.tool(name, 'versions')],
    ]}
    title="Versions"
  />
  <span class="grow"></span>
  {#if tool && versions.length > 1}
    {@render picker('From version', from, (version) => choose(version, to))}
    <Button kind="quiet" icon={ArrowLeftRight} label="Swap the versions" onclick={() => choose(to, from)} />
    {@render picker('To version', to, (version) => choose(from, version))}
    {#each restorable as { version } (version)}
      <ActionButton icon={RotateCcw} action={() => askToRollBack(tool, version)}>Make {version} live</ActionButton>
    {/each}
  {/if}
</div>
{#if !tool}
  <Pending failure={query.failure} retry={query.refresh} />
{:else if versions.length < 2}
  <Empty icon={GitCompareArrows} title="It has one version">
    Once a second is approved, this shows how the two differ, in their files and in their answers.
  </Empty>
{:else if from === to}
  <Empty icon={GitCompareArrows} title="Both sides are {to}">Choose another version for one of them.</Empty>
{:else if from && to}
  {#key `${from} ${to}`}<Comparison {name} {from} {to} overrides={tool} named={tool.functions.length > 1} />{/key}
{/if}
