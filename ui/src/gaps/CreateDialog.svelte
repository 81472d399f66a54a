<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { backend } from '../backend';
  import { Failure } from '../backend/failure';
  import type { GapReport } from '../backend/types';
  import FormDialog from '../design/FormDialog.svelte';
  import Notice from '../design/Notice.svelte';
  import { liveOpenProposals } from '../library/proposed';
  import { inBackground } from '../shell/background.svelte';
  import { sharedOverview } from '../shell/overview';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { report as reportFailure, toast } from '../shell/toasts.svelte';
  import Clipped from '../text/Clipped.svelte';

  let props: { request: string; report: GapReport; onclose: () => void } = $props();

  // Fixed, because the list behind the dialog is live.
  const { request, report } = untrack(() => props);
  const overview = sharedOverview();
  let name = $state(report.suggested_name ?? '');
  const isLive = $derived(report.close_matches.some((close) => close.name === name.trim()));

  const proposalOf = liveOpenProposals();
  let sent = $state(false);
  // Once it is sent, the proposal of this name is its own.
  const taken = $derived(sent ? undefined : proposalOf(name.trim()));

  // The model can take minutes, so the dialog may be closed before the answer comes.
  let closed = false;
  onDestroy(() => (closed = true));

  async function submit() {
    sent = true;
    try {
      const { id, tool } = await inBackground(
        `Creating ${name.trim()}…`,
        backend.call('create', { request, name: name.trim() }),
      );
      const open = () => router.go(to.review(id));
      if (closed) toast(`Proposed ${tool}`, { title: 'Review', run: open });
      else open();
    } catch (thrown) {
      sent = false;
      if (!closed) throw thrown;
      reportFailure(Failure.from(thrown));
    }
  }
</script>

<FormDialog
  title="Create the tool"
  action="Create"
  width={520}
  ready={name.trim() !== '' && !taken}
  {submit}
  onclose={() => closed || props.onclose()}
>
  <p class="well wrap"><Clipped of={request} /></p>
  <label class="field">
    <span class="label">Name</span>
    <input class="input mono" spellcheck="false" data-autofocus bind:value={name} />
  </label>
  {#if taken}
    <Notice tone="warn">
      <b>Proposal {taken.id} has this name,</b> and is still open. Decide it first, or choose another name.
      {#snippet actions()}<a class="button compact" href={to.review(taken.id)}>Open it</a>{/snippet}
    </Notice>
  {:else if isLive}<p class="soft">That tool is live, so this proposes its next version.</p>{/if}
  <p class="muted small">
    {#if overview.value?.has_model}
      The model writes it, which can take minutes. It is then checked, and comes to Review.
    {:else}
      A template writes it if one fits. If none does, it comes to Review as an idea that needs code.
    {/if}
  </p>
</FormDialog>
