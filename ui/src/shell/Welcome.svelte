<script lang="ts">
  import ActionButton from '../design/ActionButton.svelte';
  import icon from '../design/icon.svg';
  import FoundSkills from '../library/FoundSkills.svelte';
  import Packs from '../library/Packs.svelte';
  import Clients from '../settings/Clients.svelte';
  import { liveSettings } from '../settings/settings';
  import { count } from '../text/units';
  import { runById } from './commands.svelte';

  interface Props {
    /** The proposals that wait for a person. */
    waiting: number;
    oninstall: () => void;
    ondone: () => Promise<void>;
  }

  let { waiting, oninstall, ondone }: Props = $props();
  const settings = liveSettings();
</script>

<div class="scroller">
  <div class="welcome stack">
    <header class="stack">
      <img src={icon} alt="" width="48" height="48" />
      <h1>Welcome to Toolcrib</h1>
      <p class="soft">
        Your agents propose the tools they lack. Toolcrib checks each one in a sandbox and shows you the evidence. What
        you approve, they can call at once.
      </p>
    </header>
    <section class="stack">
      <h2><span class="number">1</span>Start with some tools</h2>
      <FoundSkills
        onstart={() => {
          oninstall();
          runById('import');
        }}
      />
      <Packs only="starter" {oninstall} />
      <p class="muted small">The Library has more packs, and imports the skills that you have.</p>
    </section>
    <section class="stack">
      <h2><span class="number">2</span>Connect a client</h2>
      {#if settings.value}<Clients clients={settings.value.clients} onconnect={settings.refresh} />{/if}
    </section>
  </div>
</div>
<div class="foot row">
  <b class="grow" role="status">
    {waiting ? `${count(waiting, 'proposal waits', 'proposals wait')} for your review.` : ''}
  </b>
  <ActionButton kind="primary" action={ondone}>Go to the review queue</ActionButton>
</div>

<style>
  .welcome {
    --gap: 22px;
    max-width: 640px;
    margin: 0 auto;
    padding: 6vh 20px 32px;
  }

  .welcome > .stack {
    --gap: 8px;
  }

  h1 {
    font-size: 22px;
    letter-spacing: -0.02em;
  }

  header p {
    font-size: 14px;
  }

  .foot {
    padding: 10px max(20px, 50% - 300px);
    border-top: 1px solid var(--line);
  }

  .number {
    display: inline-block;
    width: 20px;
    margin-right: 8px;
    border-radius: 50%;
    background: var(--accent-tint);
    color: var(--accent);
    font-size: 11px;
    line-height: 20px;
    text-align: center;
  }
</style>
