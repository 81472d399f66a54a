<script lang="ts">
  import type { ImportReport } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Few from '../design/Few.svelte';
  import { STANDINGS } from '../review/states';
  import { to } from '../shell/route';
  import Clipped from '../text/Clipped.svelte';
  import Text from '../text/Text.svelte';
  import { digits } from '../text/units';

  let { report, onopen }: { report: ImportReport; onopen: () => void } = $props();

  const filed = $derived(report.imported.filter(({ repeated }) => !repeated));
  const groups = $derived(
    [
      { what: 'imported', items: filed.filter(({ state }) => state !== 'failed') },
      {
        what: 'failed the checks',
        tone: 'bad' as const,
        items: filed.filter(({ state }) => state === 'failed'),
      },
      { what: 'already here', items: report.imported.filter(({ repeated }) => repeated) },
    ].filter(({ items }) => items.length),
  );
</script>

{#each groups as { what, tone, items } (what)}
  <Card title="{digits(items.length)} {what}" {tone}>
    <Few {items} first={6}>
      {#snippet row({ name, proposal, state, warnings })}
        <div class="row">
          <span class="grow truncate"><a class="link" href={to.review(proposal)} onclick={onopen}>{name}</a></span>
          <span class="badge {STANDINGS[state].tone}">{STANDINGS[state].title}</span>
        </div>
        {#if warnings.length}<p class="muted small wrap"><Clipped of={warnings.join('\n')} message /></p>{/if}
      {/snippet}
    </Few>
  </Card>
{/each}
{#if report.refused.length}
  <Card title="{digits(report.refused.length)} left out" tone="warn">
    <Few items={report.refused} first={6}>
      {#snippet row({ path, reason })}
        <p class="mono wrap"><Text of={path} /></p>
        <p class="soft small wrap"><Clipped of={reason} message /></p>
      {/snippet}
    </Few>
  </Card>
{/if}
