<!-- Shows all that a real call would put into the skill, before it becomes an example. -->
<script lang="ts">
  import { backend } from '../backend';
  import type { RunId } from '../backend/types';
  import FormDialog from '../design/FormDialog.svelte';
  import Notice from '../design/Notice.svelte';
  import Pending from '../design/Pending.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { toast } from '../shell/toasts.svelte';
  import Block from '../text/Block.svelte';
  import Clipped from '../text/Clipped.svelte';
  import { count } from '../text/units';

  let { run, onclose }: { run: RunId; onclose: () => void } = $props();

  // It never loads again by itself, so the digest is that of the text which was read.
  const query = liveQuery(() => backend.call('preview_example', { run }), { on: () => false });
  const preview = $derived(query.value);

  async function submit() {
    if (!preview) return;
    const { id, tool } = await backend.call('keep_example', { run, digest: preview.digest });
    toast(`Proposed a version of ${tool} with this example`, { title: 'Review', run: () => router.go(to.review(id)) });
  }
</script>

<FormDialog
  title="Keep this call as an example?"
  action="Propose it"
  width={680}
  confirmation
  ready={!!preview}
  {submit}
  {onclose}
>
  {#if preview}
    <p class="soft">
      All of this would enter a new version of <b>{preview.tool}</b>, where <b>agents and teammates can read it</b>.
      Look for private data in the arguments, files and responses.
    </p>
    {#if preview.problem}
      <Notice tone="warn">
        <b>As it is, this example fails:</b>
        <Clipped message of={preview.problem} at={400} />
      </Notice>
    {/if}
    <div class="field">
      <span class="caption">Added to tool.yaml: {count(preview.yaml.trimEnd().split('\n').length, 'line')}</span>
      <Block label="The example" of={preview.yaml} />
    </div>
  {:else}
    <Pending failure={query.failure} retry={query.refresh} label="Trying the example on fixtures…" />
  {/if}
</FormDialog>
