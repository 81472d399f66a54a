<!-- The live tools, as a provider's API takes them. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { backend } from '../backend';
  import { writeJson } from '../backend/json';
  import type { Dialect } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import CopyButton from '../design/CopyButton.svelte';
  import PanelDialog from '../design/PanelDialog.svelte';
  import Pending from '../design/Pending.svelte';
  import Tabs from '../design/Tabs.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { toast } from '../shell/toasts.svelte';
  import Block from '../text/Block.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const DIALECTS = [
    { id: 'mcp', title: 'MCP' },
    { id: 'openai', title: 'OpenAI' },
    { id: 'anthropic', title: 'Anthropic' },
    { id: 'gemini', title: 'Gemini' },
    { id: 'prompt', title: 'Prompt' },
  ] as const;
  let chosen = $state<Dialect>('mcp');

  async function load() {
    const format = chosen;
    const written = await backend.call('definitions', { format });
    return typeof written === 'string'
      ? { file: 'toolcrib-prompt.md', text: written }
      : { file: `toolcrib-${format}.json`, text: `${writeJson(written, 2)}\n` };
  }

  const query = liveQuery(load, { on: anyOf('tool', 'settings') });

  async function save(file: string, text: string) {
    const place = await backend.saveText(file, text);
    if (place) toast(`Saved the definitions to ${place}`);
  }
</script>

<PanelDialog title="Definitions" {onclose}>
  <p class="soft">The live tools, for a program of yours that calls a model without MCP.</p>
  <Tabs label="Provider" look="pills" tabs={DIALECTS} selected={chosen} onselect={(id) => (chosen = id)} />
  {#if query.value && !query.failure}
    {const { file, text } = $derived(query.value)}
    <Block label="Definitions" of={text} />
    <div class="row">
      <ActionButton compact icon={Download} action={() => save(file, text)}>Save as a file</ActionButton>
      <CopyButton what="definitions" {text} />
    </div>
  {:else}
    <Pending failure={query.failure} retry={query.refresh} />
  {/if}
</PanelDialog>
