<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { untrack } from 'svelte';
  import type { Permission, PermissionKind, Permissions, Review } from '../backend/types';
  import Button from '../design/Button.svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import { entriesOf, includes, isSwitch, KINDS, sameEntries, setOf, written } from '../permissions/entries';
  import Entry from '../permissions/Entry.svelte';
  import OverrideBadge from '../permissions/OverrideBadge.svelte';
  import RuleHelp from '../permissions/RuleHelp.svelte';
  import type { Draft, PermissionRow } from './draft.svelte';
  import { offeredPermissions } from './narrowest';

  interface Props {
    review: Review;
    draft: Draft;
    save: (permissions: Permissions) => Promise<void>;
    onclose: () => void;
  }

  let { review, draft, save, onclose }: Props = $props();

  /** What the right to write in a folder can be narrowed to. */
  const WITHIN_WRITE: PermissionKind[] = ['write', 'create', 'read'];
  const { permissions, observed } = untrack(() => review);
  const declared = entriesOf(permissions);
  const narrowest = entriesOf(observed.narrowest);

  const offered = untrack(() => offeredPermissions(review));

  const rowOf = (entry: Permission, kept = true): PermissionRow => ({ ...entry, kept, writes: entry.kind === 'write' });
  /** What is on offer and not among the rows can be ticked again. */
  const withOthers = (rows: PermissionRow[]) => [
    ...rows,
    ...offered.filter((entry) => !includes(rows, entry)).map((entry) => rowOf(entry, false)),
  ];
  const rowsFor = (wanted: Permission[]) => withOthers(wanted.map((entry) => rowOf(entry)));

  const unsaved = untrack(() => $state.snapshot(draft.narrowing));
  let rows = $state(unsaved ? withOthers(unsaved) : rowsFor(declared));
  const kept = $derived(rows.filter((row) => row.kept).map(({ kind, value }) => ({ kind, value: value.trim() })));
  const changed = $derived(!sameEntries(kept, declared));

  $effect(() => {
    const narrowing = changed ? $state.snapshot(rows) : null;
    untrack(() => (draft.narrowing = narrowing));
  });
</script>

<FormDialog
  title="Narrow the permissions of {review.tool}"
  action="Save and check"
  width={680}
  ready={changed}
  submit={() => save(setOf(kept))}
  {onclose}
>
  <p class="soft">Untick what it should not have, or write a narrower path or host. It is then checked again.</p>
  <div class="card">
    {#each rows as row, index (index)}
      {const { verb } = $derived(KINDS[row.kind])}
      <div class="card-row row">
        {#if row.writes}
          <span class="row verb">
            <input type="checkbox" aria-label={verb} bind:checked={row.kept} />
            <select class="input" aria-label="What it may do there" disabled={!row.kept} bind:value={row.kind}>
              {#each WITHIN_WRITE as kind (kind)}<option value={kind}>{KINDS[kind].verb}</option>{/each}
            </select>
          </span>
        {:else}
          <label class="row verb"><input type="checkbox" bind:checked={row.kept} />{verb}</label>
        {/if}
        {#if !isSwitch(row.kind)}
          <input
            class="input mono grow"
            aria-label={verb}
            spellcheck="false"
            disabled={!row.kept}
            bind:value={row.value}
          />
        {/if}
        <OverrideBadge entry={row} overrides={review} />
        {#if observed.unused.includes(written(row))}<span class="badge warn">Not used</span>{/if}
        {#if row.kind === 'net' || row.kind === 'read' || row.kind === 'create' || row.writes}
          <Button
            kind="quiet"
            compact
            icon={Plus}
            label="Add a rule like this one"
            onclick={() => rows.splice(index + 1, 0, { ...row, kept: true })}
          />
        {/if}
      </div>
    {/each}
  </div>
  {#if rows.some(({ kind }) => kind === 'net')}<RuleHelp kind="net" />{/if}
  {#if kept.some(({ kind }) => kind === 'create')}<RuleHelp kind="create" />{/if}
  {#if review.granted.length}
    <p class="soft">It also keeps what this library granted, until you revoke that on the tool’s page.</p>
    <div class="card">
      {#each review.granted as entry (written(entry))}<div class="card-row"><Entry of={entry} /></div>{/each}
    </div>
  {/if}
  {#if review.state !== 'failed' && !sameEntries(narrowest, declared)}
    <div><Button onclick={() => (rows = rowsFor(narrowest))}>Keep only what its examples and tests used</Button></div>
  {/if}
</FormDialog>

<style>
  .verb {
    flex: none;
    min-width: 172px;
  }

  input:disabled {
    color: var(--muted);
    text-decoration: line-through;
  }
</style>
