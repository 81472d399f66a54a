<!-- Shows what reverting a run would put back, what stands in the way, and what stays done. -->
<script lang="ts">
  import { backend } from '../backend';
  import type { RunId } from '../backend/types';
  import Card from '../design/Card.svelte';
  import Few from '../design/Few.svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import Notice from '../design/Notice.svelte';
  import Pending from '../design/Pending.svelte';
  import { shortPath } from '../effects/describe';
  import EffectList from '../effects/EffectList.svelte';
  import { liveQuery } from '../live/query.svelte';
  import { toast } from '../shell/toasts.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';

  let { run, onclose }: { run: RunId; onclose: () => void } = $props();

  const query = liveQuery(() => backend.call('preview_revert', { run }), { on: () => false });
  const preview = $derived(query.value);
  const changed = $derived(new Set(preview?.changed_since));
  const paths = $derived([...new Set([...changed, ...(preview?.files ?? [])])]);

  async function submit() {
    try {
      const { files } = await backend.call('revert', { run });
      toast(`Put back ${count(files.length, 'file')}`);
    } catch (thrown) {
      // A file may have changed while the preview was being read.
      query.refresh();
      throw thrown;
    }
  }
</script>

<FormDialog
  title="Put back what this call changed?"
  action="Revert"
  width={620}
  confirmation
  destructive
  ready={!!preview && !changed.size}
  {submit}
  {onclose}
>
  {#if preview}
    {#if changed.size}
      <Notice tone="bad">
        <b>It cannot be reverted,</b> because {count(changed.size, 'file has', 'files have')} changed since. If a later call
        did that, revert that call first.
      </Notice>
    {:else}
      <p class="soft">Each of these becomes as it was before the call. What the call created is deleted.</p>
    {/if}
    <Card title="Files">
      <Few items={paths} first={8}>
        {#snippet row(path)}
          <div class="row top">
            <code class="grow wrap"><Text of={shortPath(path)} /></code>
            {#if changed.has(path)}<span class="badge bad">Changed since</span>{/if}
          </div>
        {/snippet}
      </Few>
    </Card>
    {#if preview.irreversible.length}
      <Card tone="warn" title="What cannot be taken back">
        <div class="card-row"><EffectList effects={preview.irreversible} /></div>
      </Card>
    {/if}
  {:else}
    <Pending failure={query.failure} retry={query.refresh} />
  {/if}
</FormDialog>
