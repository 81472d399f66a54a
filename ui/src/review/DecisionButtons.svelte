<!-- The decisions on one proposal, as buttons and as keys. None works until the proposal has been on the screen a moment. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ProposalState } from '../backend/types';
  import Button from '../design/Button.svelte';
  import { offer, run, type Command } from '../shell/commands.svelte';
  import { explain } from '../shell/toasts.svelte';
  import { Cooldown } from './cooldown';

  interface Props {
    decisions: Command[];
    /** A change of it brings other buttons and other evidence, so it counts as a new appearance. */
    standing: ProposalState;
    /** A newer revision waits. */
    overtaken: boolean;
    /** It is about to leave the screen. */
    leaving: boolean;
    approving: boolean;
    badge: Snippet<[Command]>;
  }

  let { decisions, standing, overtaken, leaving, approving, badge }: Props = $props();
  let ready = $state(false);

  const cooldown = new Cooldown((now) => (ready = now));
  const blocked = $derived(overtaken || leaving || approving);
  const decidable = $derived(blocked ? null : standing);
  const commands = $derived(
    decisions.map((command) => ({
      ...command,
      decides: true,
      run: () => (cooldown.attempt() ? command.run() : explain('This proposal has only just appeared. Read it first.')),
    })),
  );

  $effect(() => {
    if (decidable === null) return;
    // From the frame that draws it: a slow or hidden window has shown nothing yet.
    const frame = requestAnimationFrame(() => cooldown.restart());
    return () => {
      cancelAnimationFrame(frame);
      cooldown.stop();
    };
  });

  offer(() => (blocked ? [] : commands.toReversed()));
</script>

{#each commands as command (command.id)}
  <Button
    kind={command.id === 'approve' ? 'primary' : 'plain'}
    key={command.key}
    busy={approving && command.id === 'approve'}
    disabled={overtaken}
    aria-disabled={!ready}
    onclick={() => blocked || run(command)}
  >
    {command.title}
    {@render badge(command)}
  </Button>
{/each}
