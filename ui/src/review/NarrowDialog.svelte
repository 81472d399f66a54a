<script lang="ts">
  import { untrack } from 'svelte';
  import type { Permissions, Review } from '../backend/types';
  import Button from '../design/Button.svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import { entriesOf, isSwitch, KINDS, setOf, written } from '../permissions/entries';
  import Entry from '../permissions/Entry.svelte';
  import OverrideBadge from '../permissions/OverrideBadge.svelte';

  interface Props {
    review: Review;
    save: (permissions: Permissions) => Promise<void>;
    onclose: () => void;
  }

  let { review, save, onclose }: Props = $props();

  const { permissions, observed } = untrack(() => review);
  const declared = entriesOf(permissions);
  const narrowest = entriesOf(observed.narrowest);
  const same = (entries: typeof declared) => entries.map(written).join('\n') === declared.map(written).join('\n');

  let rows = $state(declared.map((entry) => ({ ...entry, kept: true })));
  const kept = $derived(rows.filter((row) => row.kept).map(({ kind, value }) => ({ kind, value: value.trim() })));

  function useNarrowest() {
    const dropped = declared.filter((entry) => !narrowest.some((other) => written(other) === written(entry)));
    rows = [
      ...narrowest.map((entry) => ({ ...entry, kept: true })),
      ...dropped.map((entry) => ({ ...entry, kept: false })),
    ];
  }
</script>

<FormDialog
  title="Narrow the permissions of {review.tool}"
  action="Save and check"
  width={580}
  ready={!same(kept)}
  submit={() => save(setOf(kept))}
  {onclose}
>
  <p class="soft">Untick what it should not have, or write a narrower path or host. It is then checked again.</p>
  <div class="card">
    {#each rows as row, index (index)}
      <div class="card-row row">
        <label class="row verb"><input type="checkbox" bind:checked={row.kept} />{KINDS[row.kind].verb}</label>
        {#if !isSwitch(row.kind)}
          <input
            class="input mono grow"
            aria-label={KINDS[row.kind].verb}
            spellcheck="false"
            disabled={!row.kept}
            bind:value={row.value}
          />
        {/if}
        <OverrideBadge entry={row} overrides={review} />
        {#if observed.unused.includes(written(row))}<span class="badge warn">Not used</span>{/if}
      </div>
    {/each}
  </div>
  {#if review.granted.length}
    <p class="soft">It also keeps what this library granted, until you revoke that on the tool’s page.</p>
    <div class="card">
      {#each review.granted as entry (written(entry))}<div class="card-row"><Entry of={entry} /></div>{/each}
    </div>
  {/if}
  {#if !same(narrowest)}
    <div><Button onclick={useNarrowest}>Keep only what its examples and tests used</Button></div>
  {/if}
</FormDialog>

<style>
  .verb {
    flex: none;
    min-width: 130px;
  }

  input:disabled {
    color: var(--muted);
    text-decoration: line-through;
  }
</style>
