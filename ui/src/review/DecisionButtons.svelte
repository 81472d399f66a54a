<!-- The decisions on one proposal, as buttons and as keys. None works until the proposal has been on the screen a moment. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ProposalState } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Menu from '../design/Menu.svelte';
  import { offer, run, type Command } from '../shell/commands.svelte';
  import { guardDecisions } from '../shell/guard.svelte';

  interface Props {
    decisions: Command[];
    /** The approvals that also set whether the tool asks first. */
    askingApprovals: Command[];
    /** A change of it brings other buttons and other evidence, so it counts as a new appearance. */
    standing: ProposalState;
    /** A newer revision waits. */
    overtaken: boolean;
    /** It is about to leave the screen, or to be replaced by a revision. */
    leaving: boolean;
    approving: boolean;
    badge: Snippet<[Command]>;
  }

  let { decisions, askingApprovals, standing, overtaken, leaving, approving, badge }: Props = $props();

  const blocked = $derived(overtaken || leaving || approving);
  const guard = guardDecisions('proposal', () => (blocked ? null : standing));
  const commands = $derived(decisions.map(guard.protect));
  const asking = $derived(askingApprovals.map(guard.protect));

  offer(() => (blocked ? [] : [...commands.toReversed(), ...asking]));
</script>

{#each commands as command (command.id)}
  {#if command.id === 'approve'}<Menu label="Ask me first" named commands={asking} disabled={blocked} />{/if}
  <Button
    kind={command.id === 'approve' ? 'primary' : 'plain'}
    key={command.key}
    busy={approving && command.id === 'approve'}
    disabled={overtaken}
    aria-disabled={!guard.ready}
    onclick={() => blocked || run(command)}
  >
    {command.title}
    {@render badge(command)}
  </Button>
{/each}
