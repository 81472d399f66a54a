<script lang="ts">
  import type { ToolDetail } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import { to } from '../shell/route';
  import Ago from '../text/Ago.svelte';
  import Clipped from '../text/Clipped.svelte';
  import Text from '../text/Text.svelte';
  import { actorName, shortDigest } from '../text/units';
  import { askToRollBack } from '../versions/rollback';

  let { tool }: { tool: ToolDetail } = $props();
</script>

<ol class="card">
  {#each tool.versions as entry, index (entry.version)}
    {const before = $derived(tool.versions[index + 1])}
    <li class="card-row row top">
      <a class="link figure number" href={to.tool(tool.name, 'source', entry.version)}><b>{entry.version}</b></a>
      <div class="grow">
        <p class="wrap"><Clipped of={entry.rationale ?? (before ? 'No reason was given.' : 'The first version.')} /></p>
        <p class="dotted muted small">
          {#if entry.bump}<span>{entry.bump} change</span>{/if}
          <span>by <Text of={actorName(entry.agent)} /></span>
          <span>
            <a class="link" href={to.review(entry.proposal)}>{entry.withdrawn ? 'once approved' : 'approved'}</a> by <Text
              of={actorName(entry.approved_by)}
            />
          </span>
          <span><Ago at={entry.approved_at} /></span>
          <code>{shortDigest(entry.digest)}</code>
        </p>
        {#if entry.withdrawn}<p class="soft small">Its approval was undone. It needs a new one to go live.</p>{/if}
      </div>
      {#if entry.live}
        <span class="badge {tool.enabled ? 'good' : 'neutral'}">{tool.enabled ? 'Live' : 'Current, disabled'}</span>
      {:else if entry.withdrawn}
        <span class="badge warn">Withdrawn</span>
      {:else}
        <ActionButton compact action={() => askToRollBack(tool, entry.version)}>Make live</ActionButton>
      {/if}
      {#if before}<a class="button compact" href={to.versions(tool.name, before.version, entry.version)}>
          What changed
        </a>{/if}
    </li>
  {/each}
</ol>

<style>
  ol {
    max-width: 960px;
  }

  li {
    padding-block: 10px;
  }

  .number {
    min-width: 52px;
  }

  .badge {
    margin-top: 2px;
  }
</style>
