<script lang="ts">
  import Braces from '@lucide/svelte/icons/braces';
  import FolderInput from '@lucide/svelte/icons/folder-input';
  import Import from '@lucide/svelte/icons/import';
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import Package from '@lucide/svelte/icons/package';
  import Plus from '@lucide/svelte/icons/plus';
  import SunMoon from '@lucide/svelte/icons/sun-moon';
  import { onMount } from 'svelte';
  import { backend } from './backend';
  import Empty from './design/Empty.svelte';
  import icon from './design/icon.svg';
  import { followHeldCalls } from './held/calls.svelte';
  import HeldFoot from './held/HeldFoot.svelte';
  import { proposeFolder } from './library/adding';
  import DefinitionsDialog from './library/DefinitionsDialog.svelte';
  import ImportDialog from './library/ImportDialog.svelte';
  import NewToolDialog from './library/NewToolDialog.svelte';
  import PacksDialog from './library/PacksDialog.svelte';
  import { connection, followChanges } from './live/changes.svelte';
  import { liveQuery } from './live/query.svelte';
  import NoticesFoot from './notices/NoticesFoot.svelte';
  import SearchProgress from './search/SearchProgress.svelte';
  import Banners from './shell/Banners.svelte';
  import { handleKey, offer, runById } from './shell/commands.svelte';
  import ConfirmationDialog from './shell/ConfirmationDialog.svelte';
  import { confirmations } from './shell/confirmations.svelte';
  import DropZone from './shell/DropZone.svelte';
  import { ignoreHeldEnter } from './shell/keys';
  import { notifyOfHeldCalls, notifyWhenQueueGrows, passOnNotices } from './shell/notifications.svelte';
  import { shareOverview } from './shell/overview';
  import Palette from './shell/Palette.svelte';
  import { isDark, theme } from './shell/preferences.svelte';
  import { prompt } from './shell/prompt.svelte';
  import PromptDialog from './shell/PromptDialog.svelte';
  import { router } from './shell/router.svelte';
  import Screen from './shell/Screen.svelte';
  import { SCREENS } from './shell/screens';
  import Shortcuts from './shell/Shortcuts.svelte';
  import Sidebar from './shell/Sidebar.svelte';
  import Toasts from './shell/Toasts.svelte';
  import Welcome from './shell/Welcome.svelte';
  import { followWelcome } from './shell/welcoming.svelte';

  const DIALOGS = {
    palette: Palette,
    shortcuts: Shortcuts,
    newTool: NewToolDialog,
    packs: PacksDialog,
    import: ImportDialog,
    definitions: DefinitionsDialog,
  };
  let dialog = $state<keyof typeof DIALOGS | null>(null);

  const overview = liveQuery(() => backend.call('overview', {}), { on: () => true, restMs: 250 });
  shareOverview(overview);
  const queue = $derived(overview.value?.queue);
  const held = followHeldCalls();
  const heldCalls = $derived(held.value ?? []);
  const waiting = $derived((queue ?? 0) + heldCalls.length);
  const compiling = $derived(!!overview.value?.compiling);

  const welcome = followWelcome(() => overview.value);

  // Compiling writes nothing to the library, so no change tells of its end.
  $effect(() => {
    if (!compiling) return;
    const timer = setInterval(overview.refresh, 1000);
    return () => clearInterval(timer);
  });

  $effect.pre(() => {
    document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
  });

  onMount(followChanges);
  onMount(passOnNotices);
  onMount(() => backend.desktop?.onMenu(runById));
  onMount(() => backend.desktop?.onOpen((address) => router.go(address)));
  notifyWhenQueueGrows(() => queue);
  notifyOfHeldCalls(() => held.value);

  offer(() => [
    ...SCREENS.map(({ id, title, icon, key, address }) => ({
      id: `go:${id}`,
      title: `Go to ${title}`,
      icon,
      key,
      run: () => router.go(address),
    })),
    { id: 'new-tool', title: 'Start a new tool', icon: Plus, run: () => (dialog = 'newTool') },
    { id: 'propose-folder', title: 'Propose a folder', icon: FolderInput, run: proposeFolder },
    { id: 'import', title: 'Import skills and tools', icon: Import, run: () => (dialog = 'import') },
    { id: 'definitions', title: 'Show the definitions', icon: Braces, run: () => (dialog = 'definitions') },
    { id: 'packs', title: 'Install a pack', icon: Package, run: () => (dialog = 'packs') },
    {
      id: 'theme',
      title: `Use the ${isDark() ? 'light' : 'dark'} theme`,
      icon: SunMoon,
      run: () => (theme.value = isDark() ? 'light' : 'dark'),
    },
    { id: 'shortcuts', title: 'Keyboard shortcuts', icon: Keyboard, key: '?', run: () => (dialog = 'shortcuts') },
    { id: 'palette', title: 'Commands', key: 'mod+k', run: () => (dialog = 'palette') },
  ]);
</script>

<svelte:head>
  <title>{waiting ? `(${waiting}) Toolcrib` : 'Toolcrib'}</title><link rel="icon" href={icon} type="image/svg+xml" />
</svelte:head>
<svelte:window onkeydown={handleKey} onkeydowncapture={ignoreHeldEnter} />

<div class="window">
  <Sidebar overview={overview.value} held={heldCalls.length} />
  <main>
    <Banners {compiling} />
    <div class="pane">
      {#if connection.state === 'refused'}
        <Empty icon={KeyRound} title="This page needs its token">
          Open the whole address that <code>toolcrib ui</code> printed. Each start makes a new one.
        </Empty>
      {:else if welcome.shown}
        <Welcome waiting={queue ?? 0} oninstall={welcome.install} ondone={welcome.dismiss} />
      {:else}
        <Screen />
      {/if}
    </div>
    <SearchProgress />
    <NoticesFoot />
    <HeldFoot calls={router.route.screen === 'held' ? [] : heldCalls} />
  </main>
</div>

{#if dialog}
  {const Dialog = $derived(DIALOGS[dialog])}
  <Dialog onclose={() => (dialog = null)} />
{/if}
{#key prompt.question}
  {#if prompt.question}<PromptDialog question={prompt.question} />{/if}
{/key}
{#each confirmations.pending.slice(0, 1) as confirmation (confirmation)}<ConfirmationDialog {confirmation} />{/each}
<DropZone />
<Toasts />

<style>
  .window {
    display: flex;
    height: 100%;
  }

  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    margin: 6px 6px 6px 0;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--surface);
  }
</style>
