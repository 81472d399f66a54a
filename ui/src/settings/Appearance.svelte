<script lang="ts">
  import ActionButton from '../design/ActionButton.svelte';
  import Tabs from '../design/Tabs.svelte';
  import { allowNotifications, notifications } from '../shell/notifications.svelte';
  import { theme } from '../shell/preferences.svelte';

  const THEMES = [
    { id: 'system', title: 'System' },
    { id: 'light', title: 'Light' },
    { id: 'dark', title: 'Dark' },
  ] as const;
</script>

<div class="card">
  <div class="card-row row">
    <span class="grow">Theme</span>
    <Tabs label="Theme" look="pills" tabs={THEMES} selected={theme.value} onselect={(id) => (theme.value = id)} />
  </div>
  {#if notifications.permission}
    <div class="card-row row">
      <span class="grow">Notify me of a new proposal or a held call</span>
      {#if notifications.permission === 'default'}
        <ActionButton compact action={allowNotifications}>Allow</ActionButton>
      {:else}
        <span class="muted">{notifications.permission === 'granted' ? 'On' : 'Blocked in the browser’s settings'}</span>
      {/if}
    </div>
  {/if}
</div>
