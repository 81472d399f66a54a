<!-- Effects that have not happened. A few are shown whole at once, because a person decides by them. -->
<script lang="ts">
  import type { Effect } from '../backend/types';
  import { flatten } from './describe';
  import EffectList from './EffectList.svelte';

  let { effects }: { effects: Effect[] } = $props();

  const MOST_OPEN = 6;
</script>

<EffectList {effects} first={30} planned whole={flatten(effects).length <= MOST_OPEN} />
