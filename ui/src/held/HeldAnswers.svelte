<!-- The answers to one held call. Mount it anew for each: none works until the call has been on the screen a moment. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { backend } from '../backend';
  import type { HeldCall } from '../backend/types';
  import Button from '../design/Button.svelte';
  import { offer, run, type Command } from '../shell/commands.svelte';
  import { guardDecisions } from '../shell/guard.svelte';
  import { ask } from '../shell/prompt.svelte';
  import { toast } from '../shell/toasts.svelte';
  import { sharedHeldCalls } from './calls.svelte';
  import { gistOf } from './wording';

  interface Props {
    call: HeldCall;
    /** It has keys. Inside another screen, they mean other things. */
    shortcuts?: boolean;
    onanswered?: (id: number) => void;
  }

  let props: Props = $props();

  // Fixed, because the dialog for a reason can outlive the call's place on the screen.
  const { call, shortcuts = false, onanswered } = untrack(() => ({ ...props }));
  const { id, tool } = call;
  const held = sharedHeldCalls();
  let sending = $state<string | null>(null);
  const guard = guardDecisions('call', () => id);

  function settle(message: string) {
    onanswered?.(id);
    held.amend((calls) => calls.filter((other) => other.id !== id));
    toast(message);
  }

  async function allow(always: boolean) {
    if (sending) return;
    sending = always ? 'allow-always' : 'allow';
    try {
      await backend.call('allow', { id, always });
      settle(always && !call.is_trial ? `Allowed ${tool}, which no longer asks` : `Allowed ${tool}`);
    } finally {
      sending = null;
    }
  }

  function deny() {
    ask({
      title: `Deny this call of ${tool}`,
      body: 'The call ends here. What you allowed earlier in it stays done.',
      quote: gistOf(call.effects),
      field: { label: 'Reason', placeholder: 'Its caller reads this.', multiline: true },
      action: 'Deny',
      async submit(message) {
        await backend.call('deny', { id, message });
        settle(`Denied ${tool}`);
      },
    });
  }

  const answers: Command[] = [
    { id: 'deny', title: 'Deny', icon: X, key: 'd', run: deny },
    { id: 'allow-always', title: 'Allow and stop asking', icon: CheckCheck, run: () => allow(true) },
    { id: 'allow', title: 'Allow', icon: Check, key: 'a', run: () => allow(false) },
  ].map(guard.protect);

  offer(() => (shortcuts ? answers.toReversed() : []));
</script>

{#each answers as command (command.id)}
  <Button
    kind={command.id === 'allow' ? 'primary' : 'plain'}
    key={shortcuts ? command.key : undefined}
    busy={sending === command.id}
    aria-disabled={!guard.ready}
    onclick={() => run(command)}
  >
    {command.title}
  </Button>
{/each}
