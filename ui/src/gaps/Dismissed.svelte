<!-- The gaps that were taken off the list. -->
<script lang="ts">
  import type { Gap } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Few from '../design/Few.svelte';
  import PanelDialog from '../design/PanelDialog.svelte';
  import Ago from '../text/Ago.svelte';
  import Clipped from '../text/Clipped.svelte';
  import { count } from '../text/units';
  import { restoreGap } from './restore';

  let { gaps, onclose }: { gaps: Gap[]; onclose: () => void } = $props();
</script>

<PanelDialog title="Dismissed gaps" {onclose}>
  <p class="soft">Requests like these are still counted, and stay off the list.</p>
  <div class="card">
    <Few items={gaps} first={10}>
      {#snippet row(gap)}
        <div class="row top">
          <div class="grow">
            <p class="wrap"><Clipped of={gap.requests[0] ?? ''} /></p>
            <p class="dotted muted small">
              <span>Asked {count(gap.count, 'time')}</span><span>Last <Ago at={gap.last_at} /></span>
            </p>
          </div>
          <ActionButton compact action={() => restoreGap(gap.id).then(onclose)}>Restore</ActionButton>
        </div>
      {/snippet}
    </Few>
  </div>
</PanelDialog>
