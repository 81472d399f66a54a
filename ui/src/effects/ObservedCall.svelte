<!-- A call that was run on fixtures: its arguments, its answer and what it did. It opens to its example. -->
<script lang="ts">
  import type { CallEffects, Example } from '../backend/types';
  import Few from '../design/Few.svelte';
  import Status from '../design/Status.svelte';
  import { errorOf } from '../evidence/differences';
  import Block from '../text/Block.svelte';
  import Clipped from '../text/Clipped.svelte';
  import { argumentList, inline, pretty } from '../text/json';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import CallHead from './CallHead.svelte';
  import EffectList from './EffectList.svelte';
  import { fixturesOf } from './examples';

  interface Props {
    call: CallEffects;
    example?: Example;
    /** Says so if the call had no effect. */
    sayNone?: boolean;
  }

  let { call, example, sayNone = false }: Props = $props();

  const cut = (text: string, at: number) => (text.length > at ? `${text.slice(0, at)}…` : text);
  let open = $state(false);
  const error = $derived(errorOf(call.answer));
  const fixtures = $derived(example ? fixturesOf(example) : []);
  const facts = $derived(
    [
      fixtures.length > 0 && count(fixtures.length, 'fixture'),
      call.asserted ? 'effects asserted' : !call.is_request && call.effects.length > 0 && 'effects not asserted',
    ].filter(Boolean),
  );
</script>

<div class="stack" style:--gap="4px">
  <CallHead bind:open>
    <span class="soft"><Text of="{call.function}({cut(argumentList(call.args), 120)})" /></span>
    <span class="muted" role="img" aria-label="gives">→</span>
    <span class={{ 'bad toned': error }}>
      <Text of={cut(error ? `${error.code}: ${error.message}` : inline(call.answer), 200)} />
    </span>
    {#snippet aside()}{facts.join(' · ')}{/snippet}
  </CallHead>
  {#if call.effects.length}
    <EffectList effects={call.effects} />
  {:else if sayNone && !call.missing_fixture}
    <p class="muted small">It writes, sends and calls nothing.</p>
  {/if}
  {#if call.missing_fixture}
    <div class="row top">
      <Status of="warning" />
      <p class="wrap soft">
        <b class="warn toned">It stopped early.</b> No fixture stands in for <Clipped
          message
          of={call.missing_fixture}
        />. A real call may do more.
      </p>
    </div>
  {/if}
  {#if open}
    <div class="whole">
      <div class="field"><span class="caption">Arguments</span><Block label="Arguments" of={pretty(call.args)} /></div>
      <div class="field"><span class="caption">Answer</span><Block label="Answer" of={pretty(call.answer)} /></div>
    </div>
    {#if fixtures.length}
      <span class="caption">Fixtures, in place of real files and servers</span>
      <div class="card" role="group" aria-label="Fixtures">
        <Few items={fixtures} first={6}>
          {#snippet row({ name, text })}
            <div class="fixture">
              <code class="wrap"><Clipped of={name} /></code>
              <pre class="soft"><Clipped of={text} /></pre>
            </div>
          {/snippet}
        </Few>
      </div>
    {/if}
    {#if example?.effects}
      <span class="caption">Asserted: these must happen, and nothing else may change</span>
      <Block label="Asserted effects" of={example.effects.map(inline).join('\n') || 'None'} />
    {/if}
  {/if}
</div>

<style>
  .whole,
  .fixture {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: start;
    gap: 12px;
  }

  .whole,
  .stack > .caption {
    margin-top: 4px;
  }
</style>
