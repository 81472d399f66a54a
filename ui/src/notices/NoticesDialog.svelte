<script lang="ts">
  import type { Notice } from '../backend/types';
  import Few from '../design/Few.svelte';
  import PanelDialog from '../design/PanelDialog.svelte';
  import { to } from '../shell/route';
  import Clipped from '../text/Clipped.svelte';
  import Text from '../text/Text.svelte';
  import { NOTICE_KINDS } from './kinds';

  let { notices, onclose }: { notices: Notice[]; onclose: () => void } = $props();
</script>

<PanelDialog title="Notices" {onclose}>
  <p class="soft">{notices.length ? 'Each stays until its cause is gone.' : 'Nothing needs attention now.'}</p>
  {#if notices.length}
    <div class="card">
      <Few items={notices} first={8}>
        {#snippet row({ kind, subject, message })}
          {const { title, settings } = $derived(NOTICE_KINDS[kind])}
          <div class="row top">
            <div class="grow">
              <p><b>{title}</b></p>
              <p class="mono muted wrap"><Text of={subject} /></p>
              <p class="soft wrap"><Clipped message of={message} at={600} lines={6} /></p>
            </div>
            {#if settings}<a class="button compact" href={to.settings(settings)} onclick={onclose}>
                Open settings
              </a>{/if}
          </div>
        {/snippet}
      </Few>
    </div>
  {/if}
</PanelDialog>
