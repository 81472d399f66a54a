<!-- What a tool may touch in this library: what it declares, and what a person gave or took away. -->
<script lang="ts">
  import type { Permission, ToolDetail } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import Card from '../design/Card.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import Switch from '../design/Switch.svelte';
  import { Task } from '../live/task.svelte';
  import { entriesOf, KINDS, written } from '../permissions/entries';
  import Entry from '../permissions/Entry.svelte';
  import OverrideBadge from '../permissions/OverrideBadge.svelte';
  import RuleHelp from '../permissions/RuleHelp.svelte';
  import { callWithConfirmation } from '../shell/confirmations.svelte';
  import { changePermission } from './actions';

  let { tool }: { tool: ToolDetail } = $props();

  const GRANTABLE = ['net', 'read', 'write', 'create'] as const;
  const PATH = { label: 'Folder or file', placeholder: 'A folder or one file, such as $PROJECT/data' };
  const FIELDS = {
    net: { label: 'Host', placeholder: 'api.example.com' },
    read: PATH,
    write: PATH,
    create: { label: 'Folder', placeholder: 'A folder, such as $PROJECT/reports' },
  };
  const task = new Task();
  let kind = $state<(typeof GRANTABLE)[number]>('net');
  let value = $state('');

  const { name } = $derived(tool);
  const runsUnconfined = $derived(tool.unconfined && tool.cannot_confine !== null);
  const grantable = (entry: Permission) => GRANTABLE.some((kind) => kind === entry.kind);
  const change = (method: 'grant' | 'revoke', entry: Permission) => changePermission(tool, method, entry);

  function onsubmit(event: Event) {
    event.preventDefault();
    void task.run(() => change('grant', { kind, value: value.trim() }).then(() => (value = '')));
  }
</script>

<div class="stack narrow" style:--gap="16px">
  <Card title="It may" note={runsUnconfined ? 'not enforced: it runs unconfined' : 'the host refuses everything else'}>
    {#each entriesOf(tool.effective_permissions) as entry (written(entry))}
      <div class="card-row row">
        <Entry of={entry} />
        <OverrideBadge {entry} overrides={tool} />
        {#if grantable(entry)}
          <ActionButton compact aria-label="Revoke {written(entry)}" action={() => change('revoke', entry)}>
            Revoke
          </ActionButton>
        {/if}
      </div>
    {:else}
      <p class="card-row muted">Reach nothing: no file, host, secret or other tool.</p>
    {/each}
    <form class="card-row stack" style:--gap="8px" {onsubmit}>
      <div class="row">
        <select class="input" aria-label="Kind of permission" bind:value={kind}>
          {#each GRANTABLE as option (option)}<option value={option}>{KINDS[option].verb}</option>{/each}
        </select>
        <input
          class="input mono grow"
          aria-label={FIELDS[kind].label}
          placeholder={FIELDS[kind].placeholder}
          spellcheck="false"
          bind:value
        />
        <Button type="submit" busy={task.busy} disabled={!value.trim()}>Grant</Button>
      </div>
      <RuleHelp {kind} />
      <FailureNotice failure={task.failure} />
    </form>
  </Card>

  {#if tool.revoked.length}
    <Card title="Revoked" note="declared by the tool, and taken away in this library">
      {#each tool.revoked as entry (written(entry))}
        <div class="card-row row">
          <Entry of={entry} />
          <ActionButton compact aria-label="Restore {written(entry)}" action={() => change('grant', entry)}>
            Restore
          </ActionButton>
        </div>
      {/each}
    </Card>
  {/if}

  <Card title="Each call">
    <p class="card-row">
      Starts from a fresh instance, and is stopped after <b>{tool.limits.timeout_s} s</b> or at
      <b>{tool.limits.memory_mb} MB</b>.
    </p>
    <div class="card-row row">
      <div class="grow">
        <p>Record its arguments and results</p>
        <p class="muted small">Recorded calls are replayed on a new version, to show which answers change.</p>
      </div>
      <Switch
        on={tool.recording}
        label="Record its arguments and results"
        change={(recording) => callWithConfirmation('set_recording', { name, recording })}
      />
    </div>
  </Card>
</div>

<style>
  .narrow {
    max-width: 760px;
  }
</style>
