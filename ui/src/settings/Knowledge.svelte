<script lang="ts">
  import { backend } from '../backend';
  import type { KnowledgeBackend, Settings } from '../backend/types';
  import { count } from '../text/units';
  import ChoiceSetting from './ChoiceSetting.svelte';
  import Probe from './Probe.svelte';
  import SecretSetting from './SecretSetting.svelte';
  import TextSetting from './TextSetting.svelte';

  let { settings }: { settings: Settings } = $props();

  const BACKENDS: Record<KnowledgeBackend, string> = {
    embedded: 'This library',
    postgres: 'PostgreSQL with pgvector',
    qdrant: 'Qdrant',
  };
  const kind = $derived(settings.knowledge_backend);

  const connect = async () =>
    `It answers, and holds ${count((await backend.call('collections', {})).length, 'collection')}.`;
</script>

<div class="card">
  <ChoiceSetting {settings} key="knowledge_backend" label="Keep collections in" choices={BACKENDS} />
  {#if kind !== 'embedded'}
    <TextSetting
      {settings}
      key="knowledge_url"
      label="Address"
      about="Leave the password out of it."
      placeholder={kind === 'postgres' ? 'postgres://user@host/database' : 'https://host:6333'}
    />
    <SecretSetting {settings} key="knowledge_secret" label={kind === 'postgres' ? 'Password' : 'API key'} />
  {/if}
</div>
{#if kind !== 'embedded'}
  {#key `${kind} ${settings.knowledge_url} ${settings.knowledge_secret}`}
    <Probe title="Test the connection" work={connect} />
  {/key}
{/if}
