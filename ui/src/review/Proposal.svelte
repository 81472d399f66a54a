<!-- One revision of one proposal: the evidence first, then the code. -->
<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Play from '@lucide/svelte/icons/play';
  import ScanSearch from '@lucide/svelte/icons/scan-search';
  import { tick, untrack } from 'svelte';
  import { backend } from '../backend';
  import type { Review } from '../backend/types';
  import LayoutSwitch from '../code/LayoutSwitch.svelte';
  import Tabs from '../design/Tabs.svelte';
  import { offer } from '../shell/commands.svelte';
  import Docs from '../text/Docs.svelte';
  import Actions from './Actions.svelte';
  import ChecksTab from './ChecksTab.svelte';
  import CodeTab from './CodeTab.svelte';
  import Concerns from './Concerns.svelte';
  import { shareDraft } from './context';
  import { draftOf } from './drafts.svelte';
  import Idea from './Idea.svelte';
  import Notices from './Notices.svelte';
  import OtherFlags from './OtherFlags.svelte';
  import Overtaken from './Overtaken.svelte';
  import Purpose from './Purpose.svelte';
  import type { Queue } from './queue.svelte';
  import { acceptRevision, type Shown } from './shown.svelte';
  import { isOpen } from './states';
  import Thread from './Thread.svelte';
  import TryTab from './TryTab.svelte';
  import Verdict from './Verdict.svelte';
  import { writingOf } from './writing.svelte';

  interface Props {
    review: Review;
    against: number | null;
    queue: Queue;
    shown: Shown;
    /** It is on the screen, and the one that keys are meant for. */
    active: boolean;
  }

  let { review, against, queue, shown, active }: Props = $props();

  const SEEN_AFTER_MS = 800;
  const SCROLL_STEP = 160;
  const LEAST_ROOM = 160;
  const { id, revision, seen_revision: seen, feedback } = untrack(() => review);
  const draft = untrack(() => draftOf(review));
  shareDraft(draft);
  const lastSeen =
    seen !== null && seen < revision
      ? seen
      : (feedback.findLast((entry) => entry.revision < revision)?.revision ?? null);

  let tab = $state<(typeof tabs)[number]['id']>('code');
  let page: HTMLElement;
  let details: HTMLElement;
  let code = $state<CodeTab>();
  let trial = $state<TryTab>();
  let findingsVisited = 0;

  const hasCode = $derived(review.state !== 'needs_code');
  const canTry = $derived(
    hasCode && isOpen(review.state) && review.state !== 'checking' && review.functions.length > 0,
  );
  const tabs = $derived(
    (
      [
        { id: 'code', title: hasCode ? 'Code' : 'Files' },
        { id: 'checks', title: 'Checks' },
        { id: 'docs', title: 'Docs' },
        { id: 'thread', title: 'Thread', count: review.revisions.length + review.feedback.length },
        { id: 'try', title: 'Try it' },
      ] as const
    ).filter(({ id }) => id !== 'try' || canTry),
  );

  $effect(() => {
    if (seen === revision || !active) return;
    // Passing over a proposal is not seeing it. If the mark is lost, only the offer to compare is.
    const timer = setTimeout(() => backend.call('mark_seen', { id, revision }).catch(() => {}), SEEN_AFTER_MS);
    return () => clearTimeout(timer);
  });

  async function open(wanted: typeof tab, scroll = true) {
    const top = scroll ? details.offsetTop : Math.min(page.scrollTop, details.offsetTop);
    tab = wanted;
    await tick();
    page.scrollTop = top;
  }

  /** A click leaves the tabs under the pointer, unless their panel would start below the screen. */
  function select(wanted: typeof tab) {
    const room = page.scrollTop + page.clientHeight - details.offsetTop;
    return open(wanted, room < LEAST_ROOM);
  }

  async function showLine(file: string, line: number) {
    if (tab !== 'code') {
      await open('code');
      await new Promise(requestAnimationFrame);
    }
    await code?.show(file, line);
  }

  function nextFinding() {
    const finding = review.findings[findingsVisited++ % review.findings.length];
    return finding && showLine(finding.file, finding.line);
  }

  function compare(revision: number | null) {
    shown.compareWith(revision);
    void open('code');
  }

  const commands = () => [
    ...tabs.map(({ id, title }, index) => ({
      id: `tab:${id}`,
      title,
      key: String(index + 1),
      motion: true,
      run: () => open(id),
    })),
    { id: 'down', title: 'Scroll down', key: 'J', motion: true, run: () => page.scrollBy(0, SCROLL_STEP) },
    { id: 'up', title: 'Scroll up', key: 'K', motion: true, run: () => page.scrollBy(0, -SCROLL_STEP) },
    canTry && { id: 'try', title: 'Try it', icon: Play, key: 't', run: () => open('try').then(() => trial?.focus()) },
    review.findings.length > 0 && {
      id: 'finding',
      title: 'Go to the next finding',
      icon: ScanSearch,
      key: 'f',
      run: nextFinding,
    },
    hasCode && { id: 'checks', title: 'Show every check and test', icon: FlaskConical, run: () => open('checks') },
  ];

  offer(() => (active ? commands() : []));
</script>

<Actions {review} {queue} {shown} {draft} leaving={!active} />
{#if active && shown.newer && !writingOf(id)?.busy}<Overtaken
    {review}
    newer={shown.newer}
    onshow={acceptRevision}
  />{/if}
<div class="scroller" bind:this={page}>
  <div class="summary stack">
    <Notices {review} {shown} {queue} lastSeen={against === null ? lastSeen : null} oncompare={compare} />
    <Purpose {review} />
    {#if hasCode && review.state !== 'checking'}<Verdict {review} onopen={() => open('checks')} />{/if}
    <OtherFlags {review} />
    <Concerns {review} onshow={showLine} />
    {#if !hasCode && review.scaffold}<Idea scaffold={review.scaffold} />{/if}
  </div>
  <div class="details" bind:this={details}>
    <div class="tab-strip">
      <Tabs label="Details" {tabs} selected={tab} onselect={select} />
      <span class="grow"></span>
      {#if tab === 'code'}
        {#if review.revisions.length > 1}
          <select
            class="input"
            aria-label="Compare with"
            value={against ?? 0}
            onchange={({ currentTarget }) => shown.compareWith(Number(currentTarget.value) || null)}
          >
            <option value={0}>{review.base_version ? `Against ${review.base_version}` : 'All files'}</option>
            {#each review.revisions.filter(({ number }) => number < revision) as { number } (number)}
              <option value={number}>Against revision {number}</option>
            {/each}
          </select>
        {/if}
        {#if review.files.some((file) => file.status === 'modified')}<LayoutSwitch />{/if}
      {/if}
    </div>
    <div class="padded" role="tabpanel" aria-label={tabs.find(({ id }) => id === tab)?.title}>
      {#if tab === 'code'}
        <CodeTab bind:this={code} {review} {draft} />
      {:else if tab === 'checks'}
        <ChecksTab {review} onshow={showLine} />
      {:else if tab === 'docs'}
        <Docs html={review.docs_html} files={review.files} />
      {:else if tab === 'thread'}
        <Thread {review} oncompare={compare} />
      {:else}
        <TryTab bind:this={trial} {review} />
      {/if}
    </div>
  </div>
</div>

<style>
  /* Opaque, so that the browser need not blend it with what is behind it in each frame of a scroll. */
  .scroller {
    background: var(--surface);
  }

  .summary {
    --gap: 10px;
    padding: 14px 20px 6px;
  }

  /* Tall enough for its tabs to reach the top, so that switching them does not make the page jump. */
  .details {
    min-height: 100%;
  }

  select.input {
    height: 26px;
    min-height: 0;
    padding-block: 0;
    font-size: 12px;
  }
</style>
