<script lang="ts">
  import { untrack } from 'svelte';
  import type { Review } from '../backend/types';
  import Editor from '../code/Editor.svelte';
  import Button from '../design/Button.svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import Tabs from '../design/Tabs.svelte';
  import { spellOut } from '../text/invisible';
  import type { Draft } from './draft.svelte';

  interface Props {
    review: Review;
    draft: Draft;
    save: () => Promise<void>;
    onclose: () => void;
  }

  let { review, draft, save, onclose }: Props = $props();
  let chosen = $state(untrack(() => [...draft.edits.keys()].at(-1)));

  const files = $derived(review.files.flatMap(({ path, text }) => (text === null ? [] : [{ path, text }])));
  const file = $derived(files.find(({ path }) => path === chosen) ?? files[0]);
  const tabs = $derived(
    files.map(({ path }) => ({ id: path, title: spellOut(path) + (draft.edits.has(path) ? ' •' : '') })),
  );

  function onchange(text: string) {
    if (!file) return;
    if (text === file.text) draft.edits.delete(file.path);
    else draft.edits.set(file.path, text);
  }

  function discard() {
    draft.edits.clear();
    onclose();
  }
</script>

<FormDialog
  title="Edit {review.tool}"
  action="Save and check"
  width={1000}
  ready={draft.edits.size > 0}
  submit={save}
  {onclose}
>
  {#if file}
    <Tabs label="Files" look="pills" {tabs} selected={file.path} onselect={(path) => (chosen = path)} />
    {#key file.path}<Editor path={file.path} text={draft.edits.get(file.path) ?? file.text} {onchange} />{/key}
  {/if}
  <div class="row">
    <p class="grow muted small">
      Your edit becomes a revision and is checked like any other. You approve it afterwards.
    </p>
    <Button compact disabled={!draft.edits.size} onclick={discard}>Discard the edit</Button>
  </div>
</FormDialog>
