<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import Eraser from '@lucide/svelte/icons/eraser';
  import FileCode from '@lucide/svelte/icons/file-code';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import FolderOutput from '@lucide/svelte/icons/folder-output';
  import GitCompareArrows from '@lucide/svelte/icons/git-compare-arrows';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { untrack } from 'svelte';
  import { backend } from '../backend';
  import Files from '../code/Files.svelte';
  import ActionButton from '../design/ActionButton.svelte';
  import Menu from '../design/Menu.svelte';
  import Notice from '../design/Notice.svelte';
  import Pending from '../design/Pending.svelte';
  import Switch from '../design/Switch.svelte';
  import Tabs from '../design/Tabs.svelte';
  import { exportTool, OPEN_FOLDER, openFolder } from '../library/folders';
  import { eraseTool, removeTool } from '../library/removing';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { offer, present } from '../shell/commands.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { setEnabled } from './actions';
  import AskSetting from './AskSetting.svelte';
  import Confinement from './Confinement.svelte';
  import Crumbs from './Crumbs.svelte';
  import FunctionsTab from './FunctionsTab.svelte';
  import { liveTool } from './live';
  import OverviewTab from './OverviewTab.svelte';
  import PermissionsTab from './PermissionsTab.svelte';
  import Proposed from './Proposed.svelte';
  import ScriptDialog from './ScriptDialog.svelte';
  import VersionsTab from './VersionsTab.svelte';

  let props: { name: string; tab: string; version: string | null } = $props();

  const name = untrack(() => props.name);
  const version = $derived(props.version);
  const query = liveTool(
    () => name,
    () => version,
  );
  const tool = $derived(query.value);
  const withdrawn = $derived(tool?.versions.some((entry) => entry.version === tool.version && entry.withdrawn));
  const scripts = liveQuery(() => backend.call('scripts', { name }), { on: anyOf('tool') });
  let scripting = $state(false);

  const tabs = $derived(
    [
      { id: 'overview', title: 'Overview' },
      { id: 'functions', title: 'Functions', count: tool?.functions.length },
      { id: 'source', title: 'Source' },
      { id: 'permissions', title: 'Permissions' },
      { id: 'versions', title: 'Versions', count: tool?.versions.length },
    ].filter(({ id }) => tool?.runtime !== null || (id !== 'functions' && id !== 'permissions')),
  );
  const tab = $derived(tabs.find(({ id }) => id === props.tab)?.id ?? 'overview');
  const title = $derived(tabs.find(({ id }) => id === tab)?.title);
  const open = (id: string) => router.replace(to.tool(name, id, version));

  async function test() {
    router.go(to.runs(await backend.call('start_test', { name })));
  }

  /** Goes to the library once the tool has gone, unless the person is elsewhere by then. */
  async function leaveAfter(removal: Promise<void>) {
    await removal;
    if (router.route.screen === 'tool' && router.route.name === name) router.replace(to.library());
  }

  const commands = $derived(
    present([
      tool && { id: 'runs', title: 'Show its runs', icon: Activity, run: () => router.go(to.runs(null, tool.name)) },
      (tool?.versions.length ?? 0) > 1 && {
        id: 'compare',
        title: 'Compare versions',
        icon: GitCompareArrows,
        run: () => router.go(to.versions(name)),
      },
      tool?.enabled &&
        !!scripts.value?.length && {
          id: 'script',
          title: 'Make a tool of a script',
          icon: FileCode,
          run: () => (scripting = true),
        },
      tool && { id: 'export', title: 'Export', icon: FolderOutput, run: () => exportTool(tool.name) },
      tool && { id: 'folder', title: OPEN_FOLDER, icon: FolderOpen, run: () => openFolder(tool.folder) },
      tool && {
        id: 'remove',
        title: 'Remove from the library',
        icon: Trash2,
        run: () => leaveAfter(removeTool(tool.name)),
      },
      tool && { id: 'erase', title: 'Erase for good', icon: Eraser, run: () => leaveAfter(eraseTool(tool.name)) },
    ]),
  );

  offer(() => [
    ...tabs.map(({ id, title }, at) => ({
      id: `tab:${id}`,
      title,
      key: `${at + 1}`,
      motion: true,
      run: () => open(id),
    })),
    { id: 'test', title: 'Run its tests', icon: FlaskConical, key: 't', run: test },
    ...commands,
  ]);
</script>

<div class="bar">
  <Crumbs path={[['Library', to.library()]]} title={tool?.name ?? name} />
  {#if tool}
    <span class="badge neutral figure">{tool.version}</span>
    <span class="grow"></span>
    {#if tool.can_change || tool.ask !== 'off'}<AskSetting {name} ask={tool.ask} />{/if}
    <label class="row soft enabled">
      {tool.enabled ? 'Enabled' : 'Disabled'}
      <Switch on={tool.enabled} label="Enabled" change={(enabled) => setEnabled(name, enabled)} />
    </label>
    <ActionButton icon={FlaskConical} key="t" action={test}>Run tests</ActionButton>
    <Menu label="More actions" {commands} />
  {/if}
</div>
{#if !tool || (query.failure && query.failure.code !== 'UNREACHABLE')}
  <Pending failure={query.failure} retry={query.refresh} />
{:else}
  <div class="tab-strip"><Tabs label="About the tool" {tabs} selected={tab} onselect={open} /></div>
  {#key tab}
    <div class="scroller" role="tabpanel" tabindex="0" aria-label={title}>
      <div class="padded stack" style:--gap="16px">
        <h2 class="spoken">{title}</h2>
        {#if tool.version !== tool.live_version}
          <Notice tone="warn">
            You are looking at {tool.version}{withdrawn ? ', whose approval was withdrawn' : ''}. Calls go to the live
            version, {tool.live_version}.
            {#snippet actions()}<a class="button compact" href={to.tool(name, tab)}>Show the live one</a>{/snippet}
          </Notice>
        {:else if tool.open_proposal !== null && (tab === 'overview' || tab === 'versions')}
          <Proposed id={tool.open_proposal} tool={tool.name} />
        {/if}
        {#if tab !== 'source' && tab !== 'versions'}<Confinement {tool} />{/if}
        {#if tab === 'overview'}
          <OverviewTab {tool} />
        {:else if tab === 'functions'}
          {#key tool.digest}<FunctionsTab {tool} />{/key}
        {:else if tab === 'source'}
          <Files files={tool.files} diff={false} />
        {:else if tab === 'permissions'}
          <PermissionsTab {tool} />
        {:else}
          <VersionsTab {tool} />
        {/if}
      </div>
    </div>
  {/key}
{/if}
{#if scripting}<ScriptDialog {name} scripts={scripts.value ?? []} onclose={() => (scripting = false)} />{/if}

<style>
  .enabled {
    flex: none;
    margin-right: 8px;
    font-size: 12.5px;
  }
</style>
