<!-- What a proposal with no code still needs, and the start that its author was given. -->
<script lang="ts">
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import type { Scaffold } from '../backend/types';
  import Card from '../design/Card.svelte';
  import CopyButton from '../design/CopyButton.svelte';
  import Few from '../design/Few.svelte';
  import Clipped from '../text/Clipped.svelte';

  let { scaffold }: { scaffold: Scaffold } = $props();
</script>

<Card title="What is missing" note="its author has this list too">
  <Few items={scaffold.missing} first={5}>
    {#snippet row(item)}
      <p class="row top"><CircleDashed class="muted" /><span class="wrap"><Clipped message of={item} /></span></p>
    {/snippet}
  </Few>
</Card>
<Card title="Scaffold" note="starter code, which fails the checks until its body is written">
  {#snippet actions()}<CopyButton what="scaffold" text={scaffold.code} />{/snippet}
  <pre class="card-body"><Clipped of={scaffold.code.trimEnd()} at={1200} lines={12} /></pre>
</Card>
