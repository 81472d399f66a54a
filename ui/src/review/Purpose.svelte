<!-- What a proposal is for, who asks for it and why. -->
<script lang="ts">
  import type { Source, Review } from '../backend/types';
  import { RUNTIMES } from '../library/runtimes';
  import { to } from '../shell/route';
  import Ago from '../text/Ago.svelte';
  import Clipped from '../text/Clipped.svelte';
  import { spellOut } from '../text/invisible';
  import Text from '../text/Text.svelte';
  import { actorName, shortDigest, words } from '../text/units';

  let { review }: { review: Review } = $props();

  const SOURCES: Partial<Record<Source, string>> = {
    model: 'Written by the model',
    template: 'From a template',
    import: 'Imported',
    context: 'From a context.yaml',
    team: 'From the team',
  };
</script>

<div>
  <p class="headline wrap"><Clipped of={review.description} /></p>
  <p class="dotted muted small">
    <span><b class="soft"><Text of={actorName(review.agent)} /></b></span>
    <span><Ago at={review.revisions.at(-1)?.at ?? review.created_at} /></span>
    <span>{words(review.priority)} priority</span>
    <span>{review.runtime ? RUNTIMES[review.runtime] : 'Instructions only'}</span>
    {#if SOURCES[review.door]}<span>{SOURCES[review.door]}</span>{/if}
    <span class="figure">
      {review.base_version ? `${review.base_version} → ${review.version ?? 'next'}` : 'New tool'}
    </span>
    {#if review.revision > 1}<span>Revision {review.revision}</span>{/if}
    <span title="An approval is of exactly these bytes: {review.digest}">
      <code>{shortDigest(review.digest)}</code>
    </span>
  </p>
</div>
{#if review.rationale || review.request || review.use_cases.length || review.similar.length || review.dependents.length}
  <dl class="facts">
    {#if review.request}
      <dt>User asked</dt>
      <dd class="soft wrap">“<Clipped of={review.request} at={160} lines={2} />”</dd>
    {/if}
    {#if review.rationale}
      <dt>Reason</dt>
      <dd class="soft wrap"><Clipped of={review.rationale} at={200} lines={2} /></dd>
    {/if}
    {#if review.use_cases.length}
      <dt>Uses</dt>
      <dd class="soft wrap"><Clipped of={review.use_cases.join('; ')} at={120} lines={1} /></dd>
    {/if}
    {#if review.similar.length}
      <dt>Similar to</dt>
      <dd class="dotted">
        {#each review.similar as { name, description } (name)}
          <span><a class="link" href={to.tool(name)} title={spellOut(description)}>{name}</a></span>
        {/each}
      </dd>
    {/if}
    {#if review.dependents.length}
      <dt>Affects</dt>
      <dd class="dotted">
        {#each review.dependents as name (name)}<span><a class="link" href={to.tool(name)}>{name}</a></span>{/each}
      </dd>
    {/if}
  </dl>
{/if}

<style>
  code {
    font-size: 11px;
  }

  .facts {
    gap: 2px 14px;
  }
</style>
