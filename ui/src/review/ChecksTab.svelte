<!-- All of the evidence, including what gave no concern. -->
<script lang="ts">
  import type { Review } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Few from '../design/Few.svelte';
  import WhatItDoes from '../effects/WhatItDoes.svelte';
  import CheckLine from '../evidence/CheckLine.svelte';
  import Place from '../evidence/Place.svelte';
  import Statements from '../evidence/Statements.svelte';
  import TestLine from '../evidence/TestLine.svelte';
  import Uncompared from '../evidence/Uncompared.svelte';
  import AccessLine from '../permissions/AccessLine.svelte';
  import { entriesOf, includes, parseEntry, written } from '../permissions/entries';
  import Entry from '../permissions/Entry.svelte';
  import OverrideBadge from '../permissions/OverrideBadge.svelte';
  import Message from '../text/Message.svelte';
  import { count, duration, percent } from '../text/units';
  import FindingLine from './FindingLine.svelte';

  let { review, onshow }: { review: Review; onshow: (file: string, line: number) => void } = $props();

  const SOURCES = [
    { kind: 'example', title: 'Examples', note: 'compared by Toolcrib, outside the sandbox' },
    { kind: 'self_reported', title: 'Tests', note: 'as reported by the tool’s own code' },
  ];
  const { coverage, mutation, observed, changes, limits } = $derived(review);
  const revoked = $derived(entriesOf(review.permissions).filter((entry) => includes(review.revoked, entry)));
  const givenUp = $derived(changes.permissions_removed.filter((entry) => !includes(review.granted, parseEntry(entry))));
  const findings = $derived([...review.findings, ...review.waived]);
</script>

<div class="stack">
  <Card title="Checks" note={review.checks.length ? `took ${duration(review.seconds)}` : undefined}>
    {#each review.checks as check, index (index)}
      <div class="card-row"><CheckLine {check} /></div>
    {:else}
      <p class="card-row muted">None has run yet.</p>
    {/each}
  </Card>

  {#if findings.length}
    <Card title="Findings" note="static rules advise you; the sandbox is the boundary">
      <Few items={findings} first={8}>{#snippet row(finding)}<FindingLine {review} {finding} {onshow} />{/snippet}</Few>
    </Card>
  {/if}

  {#if review.base_version !== null && changes.compared && review.effects_observed}<WhatItDoes
      {review}
      first={5}
    />{/if}

  {#each SOURCES as { kind, title, note } (kind)}
    {const tests = $derived(review.tests.filter((test) => test.kind === kind))}
    {#if tests.length}
      <Card {title} {note}>
        <Few items={tests} first={8}>{#snippet row(test)}<TestLine {test} {onshow} />{/snippet}</Few>
      </Card>
    {/if}
  {/each}

  {#if coverage || mutation?.tried}
    <Card title="How good the tests are">
      {#if coverage}
        <p class="card-row">
          They run <b>{percent(coverage.percent / 100)}</b> of the lines.
          {#if coverage.percent < 100}The others are marked in the code.{/if}
        </p>
      {/if}
      {#if mutation?.tried}
        <p class="card-row">
          They noticed <b>{mutation.tried - mutation.survivors.length} of {count(mutation.tried, 'small fault')}</b>
          put into the code.
          {#if mutation.possible > mutation.tried}There was no time for {mutation.possible - mutation.tried} more.{/if}
        </p>
        <Few items={mutation.survivors} first={5}>
          {#snippet row({ file, line, change })}
            <div class="row top">
              <span class="grow wrap soft">Not noticed: <Message of={change} /></span><Place {file} {line} {onshow} />
            </div>
          {/snippet}
        </Few>
      {/if}
    </Card>
  {/if}

  <Card title="Permissions" note="each call may take {limits.timeout_s} s and {limits.memory_mb} MB">
    {#each entriesOf(review.effective_permissions) as entry (written(entry))}
      <div class="card-row row top">
        <Entry of={entry} />
        <OverrideBadge {entry} overrides={review} />
        {#if changes.permissions_added.includes(written(entry))}<span class="badge warn">New</span>{/if}
        {#if observed.unused.includes(written(entry))}<span class="badge neutral">Not used</span>{/if}
      </div>
    {:else}
      <p class="card-row muted">None. It can reach no file, host, secret or other tool.</p>
    {/each}
  </Card>
  {#if revoked.length}
    <Card title="Revoked" note="declared by the tool, and taken away in this library">
      {#each revoked as entry (written(entry))}<div class="card-row"><Entry of={entry} /></div>{/each}
    </Card>
  {/if}
  {#if observed.accesses.length}
    <Card title="What it reached for" note="seen by the host, and answered from fixtures">
      <Few items={observed.accesses} first={6}>{#snippet row(access)}<AccessLine {access} />{/snippet}</Few>
    </Card>
  {/if}
  <Statements title="Permissions given up" items={givenUp} mono />
  <Statements title="Compatible changes" items={changes.additions} />
  <Uncompared calls={changes.not_comparable} />
</div>
