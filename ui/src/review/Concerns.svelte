<!-- Whatever could change the decision, the gravest first. -->
<script lang="ts">
  import CircleX from '@lucide/svelte/icons/circle-x';
  import Copy from '@lucide/svelte/icons/copy';
  import Package from '@lucide/svelte/icons/package';
  import ScanSearch from '@lucide/svelte/icons/scan-search';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { CheckName, Review } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Few from '../design/Few.svelte';
  import EffectsDiff from '../effects/EffectsDiff.svelte';
  import WhatItDoes from '../effects/WhatItDoes.svelte';
  import BehaviourDiff from '../evidence/BehaviourDiff.svelte';
  import CheckLine from '../evidence/CheckLine.svelte';
  import Losses from '../evidence/Losses.svelte';
  import TestLine from '../evidence/TestLine.svelte';
  import SimilarTools from '../search/SimilarTools.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import FindingLine from './FindingLine.svelte';
  import NewPermissions from './NewPermissions.svelte';
  import RequestCall from './RequestCall.svelte';
  import { weighty } from './verdict';

  let { review, onshow }: { review: Review; onshow: (file: string, line: number) => void } = $props();

  /** What these checks warn of is told by the findings and the changed answers and effects. */
  const TOLD: CheckName[] = ['structure', 'docs', 'syntax', 'security', 'behaviour'];
  const failedTests = $derived(review.tests.filter(({ status }) => status === 'failed'));
  const failedChecks = $derived(
    review.checks.filter(
      ({ name, status }) =>
        status === 'failed' && !failedTests.some(({ kind }) => name === (kind === 'example' ? 'examples' : 'tests')),
    ),
  );
  const warnings = $derived(review.checks.filter(({ name, status }) => status === 'warned' && !TOLD.includes(name)));
  // The tool that it repeated may have gone since the check, and then only the check's own words are left.
  const repeats = $derived(review.similar.length > 0 && warnings.some(({ name }) => name === 'novelty'));
  const warned = $derived(warnings.filter(({ name }) => !repeats || name !== 'novelty'));
  const findings = $derived(weighty(review.findings));
  /** Otherwise the comparison with the live version says more, and the examples are in the Checks tab. */
  const showsExamples = $derived(
    review.functions.length > 0 &&
      review.checks.length > 0 &&
      review.state !== 'checking' &&
      review.state !== 'needs_code' &&
      (review.base_version === null || !review.changes.compared || !review.effects_observed),
  );
</script>

{#if failedChecks.length || failedTests.length}
  <Card tone="bad" icon={CircleX} title="What failed">
    {#each failedChecks as check, index (index)}<div class="card-row"><CheckLine {check} /></div>{/each}
    <Few items={failedTests}>{#snippet row(test)}<TestLine {test} {onshow} />{/snippet}</Few>
  </Card>
{/if}
<NewPermissions {review} />
{#if findings.length}
  <Card
    tone={findings[0]?.severity === 'error' ? 'bad' : 'warn'}
    icon={ScanSearch}
    title={count(findings.length, 'finding')}
  >
    <Few items={findings} first={2}>{#snippet row(finding)}<FindingLine {review} {finding} {onshow} />{/snippet}</Few>
  </Card>
{/if}
<EffectsDiff changes={review.changes} />
<BehaviourDiff changes={review.changes} named={review.functions.length > 1} />
<Losses changes={review.changes} />
{#if repeats}
  <Card
    tone="warn"
    icon={Copy}
    title="It nearly repeats a live tool"
    note="that tool, or a new version of it, may be enough"
  >
    <SimilarTools tools={review.similar} measure="similar" />
  </Card>
{/if}
{#if warned.length}
  <Card tone="warn" icon={TriangleAlert} title="Warnings from the checks">
    <Few items={warned} first={2}>{#snippet row(check)}<CheckLine {check} />{/snippet}</Few>
  </Card>
{/if}
{#if review.request_call}<RequestCall request={review.request_call} effects={review.effects} />{/if}
{#if showsExamples}<WhatItDoes {review} />{/if}
{#if review.packages.length}
  <Card icon={Package} title={count(review.packages.length, 'package')} note="locked by hash">
    <p class="card-row dotted mono">
      {#each review.packages as { name, version } (name)}<span><Text of="{name} {version}" /></span>{/each}
    </p>
  </Card>
{/if}
