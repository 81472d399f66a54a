<!-- A call's effects in their order. Those of a tool that it called are indented. -->
<script lang="ts">
  import type { Effect } from '../backend/types';
  import { flatten } from './describe';
  import EffectLine from './EffectLine.svelte';
  import Folded from './Folded.svelte';

  interface Props {
    effects: Effect[];
    first?: number;
    planned?: boolean;
    whole?: boolean;
  }

  let { effects, first = 4, planned = false, whole = false }: Props = $props();
</script>

<div class="stack" style:--gap={whole ? '8px' : '4px'}>
  <Folded items={flatten(effects)} {first} effectOf={({ effect }) => effect}>
    {#snippet row({ effect, depth })}<div style:padding-left="{Math.min(depth, 4) * 23}px">
        <EffectLine {effect} {planned} {whole} />
      </div>{/snippet}
  </Folded>
</div>
