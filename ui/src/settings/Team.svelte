<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { backend } from '../backend';
  import type { Settings } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import BatchButton from '../design/BatchButton.svelte';
  import Card from '../design/Card.svelte';
  import CopyButton from '../design/CopyButton.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import Switch from '../design/Switch.svelte';
  import { anyOf } from '../live/changes.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { callWithConfirmation } from '../shell/confirmations.svelte';
  import Ago from '../text/Ago.svelte';
  import Text from '../text/Text.svelte';
  import NumberSetting from './NumberSetting.svelte';
  import PairForm from './PairForm.svelte';
  import { save } from './settings';
  import TextSetting from './TextSetting.svelte';

  let { settings }: { settings: Settings } = $props();

  const RULE = 'The approver is not the author';
  const PULL_REQUESTS = 'Review in pull requests';
  const query = liveQuery(() => backend.call('team', {}), { on: anyOf('settings') });
  const team = $derived(query.value);

  const trust = (name: string, key: string | null) => callWithConfirmation('trust', { name, key });
</script>

<div class="card">
  <TextSetting
    {settings}
    key="team_remote"
    label="Git remote"
    about="A repository that all of you can push to."
    placeholder="None"
  />
  <NumberSetting
    {settings}
    key="team_sync_minutes"
    label="Sync automatically every"
    about="0 turns automatic sync off."
    unit="minutes"
  />
  <div class="card-row row">
    <div class="grow">
      <p>{RULE}</p>
      <p class="muted small">Once it is on, the next sync turns it on for the whole team.</p>
    </div>
    <Switch on={settings.team_needs_second_person} label={RULE} change={(on) => save('team_needs_second_person', on)} />
  </div>
  <div class="card-row row">
    <div class="grow">
      <p>{PULL_REQUESTS}</p>
      <p class="muted small">Sends each proposal as a branch, for a repository whose main branch is protected.</p>
    </div>
    <Switch on={settings.team_pull_requests} label={PULL_REQUESTS} change={(on) => save('team_pull_requests', on)} />
  </div>
</div>
<BatchButton
  title="Sync now"
  icon={RefreshCw}
  idle="Nothing is new on either side."
  disabled={!settings.team_remote}
  work={() => backend.call('sync', {})}
/>
<FailureNotice failure={query.failure} retry={query.refresh} />
{#if team}
  {#if team.synced_at !== null}<p class="muted small">Last synced <Ago at={team.synced_at} />.</p>{/if}
  <Card title="Your key" note="give it to teammates, so that they can trust your approvals">
    {#snippet actions()}<CopyButton what="key" text={team.key} />{/snippet}
    <p class="card-row mono wrap">{team.key}</p>
  </Card>
  <Card title="Trusted keys" note="tools that they approve go live here without your review">
    {#each team.trusted as { name, key } (key)}
      <div class="card-row row">
        <b class="wrap"><Text of={name} /></b>
        <span class="grow truncate mono muted" title={key}>{key}</span>
        <ActionButton compact kind="danger" aria-label="Stop trusting {name}" action={() => trust(name, null)}>
          Stop trusting
        </ActionButton>
      </div>
    {/each}
    <PairForm name="Teammate" value="Their key" action="Trust" submit={trust} />
  </Card>
{/if}
