<script lang="ts">
  import { backend } from '../backend';
  import type { ToolDetail } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Figures from '../design/Figures.svelte';
  import Status from '../design/Status.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { roughNow } from '../live/clock';
  import { liveQuery } from '../live/query.svelte';
  import SimilarTools from '../search/SimilarTools.svelte';
  import { to } from '../shell/route';
  import Ago from '../text/Ago.svelte';
  import Clipped from '../text/Clipped.svelte';
  import Docs from '../text/Docs.svelte';
  import Text from '../text/Text.svelte';
  import { actorName, digits, duration, percent } from '../text/units';
  import DayChart from './DayChart.svelte';
  import { everyDay } from './days';
  import Ratings from './Ratings.svelte';
  import ToolFacts from './ToolFacts.svelte';

  let { tool }: { tool: ToolDetail } = $props();
  const { name, usage } = $derived(tool);
  const days = $derived(everyDay(tool.daily, roughNow()));
  const similar = liveQuery(() => backend.call('similar_tools', { name }), {
    on: anyOf('tool', 'search'),
    restMs: 1000,
  });
</script>

<div class="overview">
  <div class="stack" style:--gap="14px">
    <p class="description wrap"><Clipped of={tool.description} at={600} lines={6} /></p>
    {#if tool.runtime === null}
      <p class="muted">This skill is instructions for an agent to read, with nothing to call.</p>
    {:else}
      <Figures
        figures={[
          ['Calls', digits(usage.calls)],
          ['Success', percent(usage.success_rate)],
          ['Median', duration(usage.median)],
          ['p95', duration(usage.p95)],
        ]}
      />
      {#if tool.daily.length}
        <div class="charts">
          <DayChart
            title="Calls a day"
            {days}
            whole={{ title: 'All', of: (day) => day.calls }}
            part={{ title: 'Failed', of: (day) => day.failures }}
            alarming
            format={digits}
          />
          <DayChart
            title="Latency"
            {days}
            whole={{ title: 'p95', of: (day) => day.p95 }}
            part={{ title: 'Median', of: (day) => day.median }}
            format={duration}
          />
        </div>
      {:else}
        <p class="card card-body muted">
          No calls in the last thirty days. <a class="link" href={to.tool(tool.name, 'functions')}>Call it yourself</a>
        </p>
      {/if}
      {#if tool.recent_failures.length}
        <Card title="Recent failures">
          {#each tool.recent_failures as run (run.id)}
            <a class="card-row row" href={to.runs(run.id, tool.name)}>
              <Status of={run.state} />
              <code class="truncate"><Text of={run.error_code ?? run.state} /></code>
              <span class="grow truncate muted"><Text of={actorName(run.caller)} /></span>
              <span class="muted small figure">{run.version}</span>
              <span class="muted small"><Ago at={run.started_at} /></span>
            </a>
          {/each}
        </Card>
      {/if}
    {/if}
    <Ratings {tool} />
    {#if similar.value?.length}
      <Card title="Similar tools"><SimilarTools tools={similar.value} measure="similar" /></Card>
    {/if}
    <Card title="Docs" note="SKILL.md">
      <div class="card-body docs"><Docs html={tool.docs_html} files={tool.files} /></div>
    </Card>
  </div>
  <ToolFacts {tool} />
</div>

<style>
  .overview {
    display: grid;
    grid-template-columns: minmax(0, 1fr) clamp(240px, 22%, 320px);
    gap: 28px;
  }

  .description {
    max-width: 760px;
    font-size: 14px;
  }

  .docs {
    padding: 16px 20px;
  }

  .charts {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 14px;
  }
</style>
