<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { untrack } from 'svelte';
  import { backend } from '../backend';
  import { Failure } from '../backend/failure';
  import type { Profile, ProfileView } from '../backend/types';
  import Button from '../design/Button.svelte';
  import FormDialog from '../design/FormDialog.svelte';
  import TextField from '../design/TextField.svelte';
  import Tick from '../design/Tick.svelte';
  import { names } from '../text/lists';

  let props: { known: ProfileView | null; taken: string[]; onclose: () => void } = $props();

  const { known, taken, onclose } = untrack(() => props);
  const listed = (list?: string[] | null) => list?.join(', ') ?? '';
  const form = $state({
    name: known?.name ?? '',
    description: known?.description ?? '',
    limited: !!known?.allow,
    allow: listed(known?.allow),
    deny: listed(known?.deny),
    before: listed(known?.hooks.tool_execute_before),
    after: listed(known?.hooks.tool_execute_after),
    history: listed(known?.hooks.hist_add_tool_result),
    serve: listed(known?.serve),
    native: known?.native ?? false,
    prompts: Object.entries(known?.prompts ?? {}).map(([tool, text]) => ({ tool, text })),
  });

  async function submit() {
    const name = form.name.trim();
    if (!known && taken.includes(name.toLowerCase().replaceAll('_', '-'))) {
      throw new Failure('REFUSED', `There is a profile named ${name}.`, 'Edit that one, or choose another name.');
    }
    const prompts = form.prompts
      .map(({ tool, text }) => [tool.trim(), text.trim()])
      .filter((pair) => pair.every(Boolean));
    const profile: Profile = {
      description: form.description.trim(),
      allow: form.limited ? names(form.allow) : null,
      deny: names(form.deny),
      prompts: Object.fromEntries(prompts),
      hooks: {
        tool_execute_before: names(form.before),
        tool_execute_after: names(form.after),
        hist_add_tool_result: names(form.history),
      },
      serve: names(form.serve),
      native: form.native,
    };
    await backend.call('save_profile', { name, profile });
  }
</script>

<FormDialog
  title={known ? `Edit ${known.name}` : 'Add a profile'}
  action="Save"
  width={660}
  ready={!!form.name.trim()}
  guarded
  {submit}
  {onclose}
>
  <div class="row top">
    {#if !known}<TextField first label="Name" bind:value={form.name} />{/if}
    <TextField first prose label="Description" bind:value={form.description} />
  </div>
  <Tick label="Allow only some tools" bind:checked={form.limited} />
  {#if form.limited}<TextField label="Allowed tools" bind:value={form.allow} />{/if}
  <TextField
    label="Denied tools"
    about="Names of tools or skills, with commas between. A * stands for any text. Denying wins."
    bind:value={form.deny}
  />
  <div class="row top">
    <TextField label="Hooks before a call" bind:value={form.before} />
    <TextField label="Hooks after a call" bind:value={form.after} />
    <TextField label="Hooks on the history" bind:value={form.history} />
  </div>
  <TextField
    label="Built-in tools to serve over MCP"
    placeholder="Such as scheduler, notify_user"
    bind:value={form.serve}
  />
  <Tick label="Let its agents open a terminal on this machine" bind:checked={form.native} />
  {#each form.prompts as prompt, index (index)}
    <div class="row top">
      <TextField label="Tool" bind:value={prompt.tool} />
      <TextField prose rows={2} label="What agents read in place of its description" bind:value={prompt.text} />
    </div>
  {/each}
  <div>
    <Button compact icon={Plus} onclick={() => form.prompts.push({ tool: '', text: '' })}>
      Describe a tool in other words
    </Button>
  </div>
</FormDialog>
