<script lang="ts">
  import { backend } from '../backend';
  import type { Settings } from '../backend/types';
  import { count } from '../text/units';
  import Probe from './Probe.svelte';
  import SecretSetting from './SecretSetting.svelte';
  import TextSetting from './TextSetting.svelte';

  let { settings }: { settings: Settings } = $props();

  const byKeyword = $derived(!settings.embeddings_url && ['', 'none'].includes(settings.search_model));
  const source = $derived(`${settings.search_model} ${settings.embeddings_url} ${settings.embeddings_model}`);

  const index = async () => `Indexed ${count(await backend.call('index', {}), 'tool')}.`;
</script>

<div class="card">
  {#if !settings.embeddings_url}
    <TextSetting
      {settings}
      key="search_model"
      label="Search model"
      about="A BERT model’s name on Hugging Face, a folder, or “none”. It runs on this machine."
    />
  {/if}
  <TextSetting
    {settings}
    key="embeddings_url"
    label="Embeddings server"
    about="A server with OpenAI’s API, used in place of a model on this machine."
    placeholder="None"
  />
  {#if settings.embeddings_url}
    <TextSetting {settings} key="embeddings_model" label="Embeddings model" about="Its name at that server." />
    <SecretSetting {settings} key="embeddings_secret" label="Embeddings key" />
  {/if}
  {#if !byKeyword}
    <TextSetting
      {settings}
      key="rerank_model"
      label="Reranking model"
      about="A cross-encoder that reorders the best few. It makes a search slower."
      placeholder="None"
    />
  {/if}
</div>
{#if byKeyword}
  <p class="muted small">With no model, tools and knowledge are searched by keyword only.</p>
{:else}
  {#key source}<Probe title="Index the library now" work={index} />{/key}
{/if}
