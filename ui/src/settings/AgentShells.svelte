<script lang="ts">
  import Notice from '../design/Notice.svelte';
  import Switch from '../design/Switch.svelte';
  import { ask } from '../shell/prompt.svelte';
  import { save } from './settings';

  let { trusted }: { trusted: boolean } = $props();

  const LABEL = 'Trust agents’ shells';

  async function change(on: boolean) {
    if (!on) return save('trust_agent_shells', false);
    ask({
      title: `${LABEL}?`,
      body: 'An agent that can run commands could then approve its own tools, grant them permissions and read other callers’ data.',
      action: 'Trust them',
      submit: () => save('trust_agent_shells', true),
    });
  }
</script>

<div class="card">
  <div class="card-row row">
    <div class="grow">
      <p>{LABEL}</p>
      <p class="muted small">
        Lets <code>toolcrib</code> approve, grant and change settings from a shell that an agent’s client started.
      </p>
    </div>
    <Switch on={trusted} label={LABEL} {change} />
  </div>
</div>
{#if trusted}<Notice tone="warn">An agent with a shell can approve its own tools. The audit names it.</Notice>{/if}
