<!-- Adds a text, or files and folders, to a collection. The first addition makes the collection. -->
<script lang="ts" module>
  export interface Adding {
    what: 'text' | 'files';
    /** Empty for a new one. */
    collection: string;
    paths?: string[];
  }
</script>

<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { untrack } from 'svelte';
  import { backend } from '../backend';
  import { Failure } from '../backend/failure';
  import type { ItemOutcome } from '../backend/types';
  import ActionButton from '../design/ActionButton.svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import Tabs from '../design/Tabs.svelte';
  import { inBackground } from '../shell/background.svelte';
  import { toast } from '../shell/toasts.svelte';
  import { lines, names } from '../text/lists';
  import { tally } from './outcomes';

  interface Props {
    adding: Adding;
    /** With the files that were left out. */
    onadded: (collection: string, refused: ItemOutcome[]) => void;
    onclose: () => void;
  }

  let { adding, onadded, onclose }: Props = $props();

  const WHAT = [
    { id: 'text', title: 'Text' },
    { id: 'files', title: 'Files and folders' },
  ] as const;
  const start = untrack(() => adding);
  let what = $state(start.what);
  let name = $state(start.collection);
  let content = $state('');
  let source = $state('');
  let listed = $state(start.paths?.join('\n') ?? '');
  let type = $state('');
  let tagged = $state('');

  const paths = $derived(lines(listed));
  const ready = $derived(name.trim() !== '' && (what === 'text' ? content.trim() !== '' : paths.length > 0));

  async function pick() {
    const folder = await backend.desktop?.pickFolder();
    if (folder) listed = [...paths, folder].join('\n');
  }

  async function submit() {
    const [collection, kind, tags] = [name.trim(), type.trim() || undefined, names(tagged)];
    if (what === 'text') {
      const entry = { content, type: kind, source_path: source.trim() || undefined, tags };
      await backend.call('add_knowledge', { collection, entry });
      toast(`Added the text to ${collection}`);
      return onadded(collection, []);
    }
    const work = backend.call('add_knowledge_files', { collection, paths, kind, tags });
    const outcomes = await inBackground(`Adding files to ${collection}…`, work);
    const refused = outcomes.filter(({ error }) => error);
    if (refused.length === outcomes.length) {
      const why = refused[0] && `${refused[0].name}: ${refused[0].error?.message}`;
      throw new Failure('INVALID_INPUT', 'No file was added.', why ?? 'There is no plain text file there.');
    }
    toast(`Files in ${collection}: ${tally(outcomes)}`);
    onadded(collection, refused);
  }
</script>

<FormDialog
  title={start.collection ? `Add to ${start.collection}` : 'New collection'}
  action="Add"
  width={600}
  {ready}
  guarded
  {submit}
  {onclose}
>
  {#if !start.collection}
    <label class="field">
      <span class="label">Name</span>
      <input class="input" placeholder="project-docs" spellcheck="false" data-autofocus bind:value={name} />
    </label>
  {/if}
  <Tabs label="What to add" look="pills" tabs={WHAT} selected={what} onselect={(id) => (what = id)} />
  {#if what === 'text'}
    <textarea
      class="input"
      rows="7"
      aria-label="Text"
      placeholder="What tools should be able to look up"
      data-autofocus
      bind:value={content}></textarea>
  {:else}
    <textarea
      class="input mono"
      rows="4"
      aria-label="Paths"
      placeholder="Paths on the machine that runs Toolcrib, one a line"
      spellcheck="false"
      data-autofocus
      bind:value={listed}></textarea>
    <div class="row">
      <p class="grow muted small">
        A file that was added before is replaced, and keeps its type and tags unless you give others. Hidden and binary
        files in a folder are passed over.
      </p>
      {#if backend.desktop}<ActionButton compact icon={FolderOpen} action={pick}>Choose a folder</ActionButton>{/if}
    </div>
  {/if}
  <div class="row">
    <label class="field grow">
      <span class="label">Type</span>
      <input class="input" placeholder="general" spellcheck="false" bind:value={type} />
    </label>
    <label class="field grow">
      <span class="label">Tags</span>
      <input class="input" placeholder="With commas between" spellcheck="false" bind:value={tagged} />
    </label>
    {#if what === 'text'}
      <label class="field grow">
        <span class="label">Source</span>
        <input class="input" placeholder="A path, if it has one" spellcheck="false" bind:value={source} />
      </label>
    {/if}
  </div>
</FormDialog>
