<!-- The revisions of a proposal and what was said of each, oldest first. -->
<script lang="ts">
  import GitCommitHorizontal from '@lucide/svelte/icons/git-commit-horizontal';
  import type { Source, FeedbackKind, Review } from '../backend/types';
  import type { StatusName } from '../design/status';
  import Status from '../design/Status.svelte';
  import Ago from '../text/Ago.svelte';
  import Clipped from '../text/Clipped.svelte';
  import Text from '../text/Text.svelte';
  import { actorName, shortDigest } from '../text/units';

  let { review, oncompare }: { review: Review; oncompare: (revision: number) => void } = $props();

  const SOURCES: Record<Source, string> = {
    spec: 'proposed',
    folder: 'proposed a folder as',
    watcher: 'saved the files as',
    pack: 'installed a pack with',
    reviewer: 'edited it into',
    merge: 'merged it with the live version as',
    template: 'had a template fill',
    model: 'had the model write',
    import: 'imported',
    context: 'read a context.yaml as',
    upstream: 'listed its tools as',
    team: 'shared',
  };
  const KINDS: Record<FeedbackKind, [string, StatusName]> = {
    approved: ['approved it', 'passed'],
    rejected: ['rejected it', 'failed'],
    changes_requested: ['requested changes', 'warning'],
    reopened: ['reopened it', 'info'],
    waived: ['waived a finding', 'skipped'],
    idea_accepted: ['accepted the idea', 'passed'],
    undone: ['took the decision back', 'info'],
    withdrawn: ['withdrew it', 'skipped'],
    conflict: ['found a conflict with the live version', 'warning'],
  };
</script>

<ol>
  {#each review.revisions as { number, agent, door, at, digest, rationale } (number)}
    <!-- A reviewer's edit of someone's proposal keeps that author's reason, which says nothing of the edit. -->
    {const edited = $derived(door === 'reviewer' && number > 1)}
    <li>
      <span class="dot muted"><GitCommitHorizontal /></span>
      <p class="dotted">
        <span>
          <b><Text of={actorName(agent) || (door === 'reviewer' ? 'A reviewer' : '')} /></b>
          {SOURCES[door]} revision {number}
        </span>
        <span class="muted"><Ago {at} /></span>
        <code class="muted">{shortDigest(digest)}</code>
        {#if number < review.revision}
          <button type="button" class="link" onclick={() => oncompare(number)}>Changes since</button>
        {/if}
      </p>
      {#if rationale && !edited}<p class="soft wrap"><Clipped of={rationale} at={600} lines={8} /></p>{/if}
    </li>
    {#each review.feedback.filter(({ revision }) => revision === number) as entry, index (index)}
      {const [did, status] = $derived(KINDS[entry.kind])}
      <li>
        <span class="dot" aria-hidden="true"><Status of={status} /></span>
        <p class="dotted">
          <span><b><Text of={actorName(entry.author)} /></b> {did}</span>
          <span class="muted"><Ago at={entry.at} /></span>
        </p>
        {#if entry.message || entry.comments.length}
          <div class="card">
            {#if entry.message}<p class="card-row wrap"><Text of={entry.message} /></p>{/if}
            {#each entry.comments as { file, line, text }, index (index)}
              <p class="card-row wrap"><code class="muted"><Text of="{file}:{line}" /></code> <Text of={text} /></p>
            {/each}
          </div>
        {/if}
      </li>
    {/each}
  {/each}
</ol>

<style>
  li {
    position: relative;
    max-width: 760px;
    margin-left: 8px;
    padding: 0 0 18px 20px;
    border-left: 1px solid var(--line-strong);
  }

  li:last-child {
    border-color: transparent;
  }

  .dot {
    position: absolute;
    left: -8px;
    display: flex;
    padding-block: 2.5px;
    background: var(--surface);
  }

  .card {
    margin-top: 6px;
  }
</style>
