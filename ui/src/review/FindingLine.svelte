<script lang="ts">
  import { backend } from '../backend';
  import type { Finding, Review, WaivedFinding } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Status from '../design/Status.svelte';
  import Place from '../evidence/Place.svelte';
  import { actionHistory } from '../shell/history.svelte';
  import { ask } from '../shell/prompt.svelte';
  import { toast } from '../shell/toasts.svelte';
  import Clipped from '../text/Clipped.svelte';
  import Message from '../text/Message.svelte';
  import Text from '../text/Text.svelte';
  import { actorName } from '../text/units';
  import { sharedDraft } from './context';
  import { canWaive } from './states';

  interface Props {
    review: Review;
    finding: Finding | WaivedFinding;
    /** Absent where the finding is shown at its line, which is also where its fix is told. */
    onshow?: (file: string, line: number) => void;
  }

  let { review, finding, onshow }: Props = $props();

  const draft = sharedDraft();

  function waive() {
    const [{ id, tool }, { rule, fingerprint, message }] = [review, finding];
    ask({
      title: `Waive this ${rule} finding`,
      body: 'The waiver holds for this code only, and goes into the audit.',
      quote: message,
      field: { label: 'Why it is harmless here', ...draft.reason(`waive ${fingerprint}`) },
      action: 'Waive',
      async submit(reason) {
        await backend.call('waive', { id, rule, fingerprint, reason });
        draft.reasonSent(`waive ${fingerprint}`);
        const undo = () =>
          backend.call('undo_waiver', { id, fingerprint }).then(() => toast('The finding stands again'));
        actionHistory.record({ name: `waiving a finding of ${tool}`, undo }, 'Waived the finding');
      },
    });
  }
</script>

<div class="row top">
  {#if 'reason' in finding}<Status of="skipped" label="waived" />{:else}<Status of={finding.severity} />{/if}
  <div class="grow">
    <p class="wrap"><Clipped message of={finding.message} /></p>
    {#if 'reason' in finding}
      <p class="soft small wrap">Waived by <Text of={actorName(finding.by)} />: <Text of={finding.reason} /></p>
    {:else if !onshow}
      <p class="soft small wrap"><Message of={finding.fix} /></p>
    {/if}
    <p class="dotted muted">
      {#if onshow && finding.file}<span><Place file={finding.file} line={finding.line} {onshow} /></span>{/if}
      <code>{finding.rule}</code>
    </p>
  </div>
  {#if !('reason' in finding) && canWaive(review.state)}<Button compact onclick={waive}>Waive</Button>{/if}
</div>
