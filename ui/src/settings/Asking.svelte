<script lang="ts">
  import type { Settings } from '../backend/types';
  import Switch from '../design/Switch.svelte';
  import NumberSetting from './NumberSetting.svelte';
  import { save } from './settings';

  let { settings }: { settings: Settings } = $props();

  const IN_CHAT = 'Also ask in the client’s chat';
</script>

<div class="card">
  <NumberSetting
    {settings}
    key="ask_timeout_s"
    label="Wait for an answer for"
    about="After that, the call ends without making the change."
    unit="seconds"
    min={1}
  />
  <div class="card-row row">
    <div class="grow">
      <p>{IN_CHAT}</p>
      <p class="muted small">
        For clients that can show a form. Toolcrib cannot tell who fills it in, so turn this on only if yours leave that
        to you.
      </p>
    </div>
    <Switch on={settings.ask_in_chat} label={IN_CHAT} change={(on) => save('ask_in_chat', on)} />
  </div>
</div>
