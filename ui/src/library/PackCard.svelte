<script lang="ts">
  import { backend } from '../backend';
  import type { ItemOutcome, Pack, ProposalSummary } from '../backend/types';
  import Button from '../design/Button.svelte';
  import Card from '../design/Card.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import Few from '../design/Few.svelte';
  import Outcomes from '../design/Outcomes.svelte';
  import Status from '../design/Status.svelte';
  import { Task } from '../live/task.svelte';
  import { standingOf } from '../review/states';
  import { ask } from '../shell/prompt.svelte';
  import { to } from '../shell/route';
  import { spellOut } from '../text/invisible';
  import Text from '../text/Text.svelte';
  import { count, words } from '../text/units';

  interface Props {
    pack: Pack;
    proposalOf: (tool: string) => ProposalSummary | undefined;
    oninstall?: () => void;
    /** A link to a proposal was followed. */
    onopen?: () => void;
  }

  let { pack, proposalOf, oninstall, onopen }: Props = $props();

  const { name, url, skills, installed } = $derived(pack);
  const task = new Task();
  let outcomes = $state.raw<ItemOutcome[]>([]);

  const live = $derived(skills.filter((skill) => skill.installed).map((skill) => skill.name));
  const note = $derived(`${live.length && !installed ? `${live.length} of ` : ''}${count(skills.length, 'tool')}`);
  const waiting = $derived(skills.filter((skill) => !skill.installed && proposalOf(skill.name)?.waits_for_reviewer));
  // One that went live has its tick.
  const telling = $derived(outcomes.filter((outcome) => outcome.error || !live.includes(outcome.name)));

  function install(only?: string[]) {
    oninstall?.();
    void task.run(async () => (outcomes = await backend.call('install_pack', { name, only })));
  }

  const remove = () =>
    ask({
      title: `Remove the ${name} pack?`,
      body: 'Its tools that you installed stay, and get no more updates from it. To add it again, you need its address:',
      quote: url ?? undefined,
      action: 'Remove',
      submit: () => backend.call('remove_pack', { name }),
    });
</script>

<Card title="{words(name)} pack" note={url ? `${note} from ${spellOut(url)}` : note}>
  {#snippet actions()}
    {#if url}
      <Button kind="quiet" compact onclick={remove}>Remove</Button>
    {/if}
    {#if installed}
      <span class="badge good">Installed</span>
    {:else if !task.busy && live.length + waiting.length === skills.length}
      <span class="badge accent">{count(waiting.length, 'tool waits', 'tools wait')} for review</span>
    {:else}
      <Button kind={name === 'starter' ? 'primary' : 'plain'} compact busy={task.busy} onclick={() => install()}>
        Check and install
      </Button>
    {/if}
  {/snippet}
  <Few items={skills}>
    {#snippet row(skill)}
      {const proposal = $derived(proposalOf(skill.name))}
      <div class="row">
        <b class="name truncate" title={skill.name}>{skill.name}</b>
        <span class="grow truncate muted" title={spellOut(skill.description)}><Text of={skill.description} /></span>
        {#if skill.installed}
          <Status of="passed" label="installed" />
        {:else if proposal}
          {const { title, tone } = $derived(standingOf(proposal))}
          <a class="badge {tone}" href={to.review(proposal.id)} aria-label="{title}: {skill.name}" onclick={onopen}>
            {title}
          </a>
        {:else}
          <Button
            kind="quiet"
            compact
            aria-label="Install {skill.name}"
            disabled={task.busy}
            onclick={() => install([skill.name])}
          >
            Install
          </Button>
        {/if}
      </div>
    {/snippet}
  </Few>
  {#if task.failure}<div class="card-row"><FailureNotice failure={task.failure} /></div>{/if}
  {#if telling.length}<div class="card-row"><Outcomes outcomes={telling} /></div>{/if}
</Card>

<style>
  .name {
    flex: none;
    width: 170px;
    font-weight: 500;
  }
</style>
