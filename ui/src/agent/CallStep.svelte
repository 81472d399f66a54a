<!-- A call on one line, which opens to its arguments and result. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Message, ToolUse } from '../backend/types';
  import Status from '../design/Status.svelte';
  import { to } from '../shell/route';
  import Block from '../text/Block.svelte';
  import { argumentList, isObject, parseJson, pretty } from '../text/json';
  import Text from '../text/Text.svelte';

  let { call, result, active }: { call: ToolUse; result: Message | undefined; active: boolean } = $props();

  const GIST = 200;
  let open = $state(false);

  const Chevron = $derived(open ? ChevronDown : ChevronRight);
  const text = $derived(result?.text ?? '');
  const json = $derived(result?.draft ? undefined : parseJson(text));
  const status = $derived.by(() => {
    if (!result) return 'skipped';
    if (result.draft) return active ? 'running' : 'stopped';
    return result.failed ? 'failed' : 'succeeded';
  });
  const gist = $derived.by(() => {
    if (result?.draft) return text.trimEnd().split('\n').at(-1) ?? '';
    if (!isObject(json)) return text;
    if (result?.failed && isObject(json.error)) return `${json.error.code}: ${json.error.message}`;
    return result?.proposal
      ? `Proposal ${result.proposal}: ${String(json.state).replace('_', ' ')}`
      : argumentList(json);
  });
</script>

<div class="card" role="group" aria-label="Call of {call.name}">
  <button type="button" class="card-row" aria-expanded={open} onclick={() => (open = !open)}>
    <span class="row">
      <Status of={status} label={result ? status : 'not run'} />
      <b class="name mono truncate"><Text of={call.name} /></b>
      <span class="grow truncate mono muted"><Text of={argumentList(call.args).slice(0, GIST)} /></span>
      <Chevron class="muted" />
    </span>
    {#if gist && !open}<span class="gist truncate mono soft"><Text of={gist.slice(0, GIST)} /></span>{/if}
  </button>
  {#if open}
    <div class="card-row stack" style:--gap="6px">
      <p class="caption">Arguments</p>
      <Block label="Arguments" of={pretty(call.args)} />
      {#if text}
        <p class="caption">{result?.draft ? 'So far' : 'What the agent was told'}</p>
        <Block label="Result" of={typeof json === 'object' ? pretty(json) : text} />
      {/if}
      <p class="dotted small">
        {#if result?.run}<span><a class="link" href={to.runs(result.run)}>Open the run</a></span>{/if}
        {#if result?.proposal}<span><a class="link" href={to.review(result.proposal)}>Open the proposal</a></span>{/if}
      </p>
    </div>
  {/if}
  {#each result?.images ?? [] as { data, mimeType }, index (index)}
    <div class="card-row"><img src="data:{mimeType};base64,{data}" alt="What {call.name} showed the agent" /></div>
  {/each}
</div>

<style>
  .card {
    margin-left: 23px;
  }

  button {
    display: block;
    width: 100%;
    background: var(--sunken);
    outline-offset: -2px;
  }

  button:hover {
    background: var(--hover);
  }

  .name {
    flex: none;
    max-width: 60%;
  }

  .gist {
    display: block;
    margin: 2px 23px 0;
  }

  img {
    display: block;
    max-width: 100%;
    max-height: 280px;
  }
</style>
