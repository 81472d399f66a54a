<!-- Proposes one of a skill's scripts as a tool. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { backend } from '../backend';
  import FormDialog from '../design/FormDialog.svelte';
  import TextField from '../design/TextField.svelte';
  import Tick from '../design/Tick.svelte';
  import { setOf } from '../permissions/entries';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { spellOut } from '../text/invisible';
  import { lines } from '../text/lists';

  let { name, scripts, onclose }: { name: string; scripts: string[]; onclose: () => void } = $props();

  let path = $state(untrack(() => scripts[0] ?? ''));
  let native = $state(false);
  const typed = $state({ read: '', write: '', create: '', net: '', packages: '' });

  async function submit() {
    const permissions = {
      ...setOf([]),
      read: lines(typed.read),
      write: lines(typed.write),
      create: lines(typed.create),
      net: lines(typed.net),
      native,
    };
    const { id } = await backend.call('propose_script', {
      name,
      path,
      permissions,
      dependencies: lines(typed.packages),
    });
    router.go(to.review(id));
  }
</script>

<FormDialog title="Make a tool of a script" action="Propose" width={600} guarded {submit} {onclose}>
  <p class="soft">
    The tool takes the script’s arguments and input, and answers with what it prints. List what it needs, one a line.
  </p>
  <label class="field">
    <span class="label">Script</span>
    <select class="input" data-autofocus bind:value={path}>
      {#each scripts as script (script)}<option value={script}>{spellOut(script)}</option>{/each}
    </select>
  </label>
  <div class="row top">
    <TextField label="Folders to read" rows={2} placeholder="$PROJECT/data" bind:value={typed.read} />
    <TextField label="Folders to write" rows={2} bind:value={typed.write} />
    <TextField label="Folders to only create in" rows={2} bind:value={typed.create} />
  </div>
  <div class="row top">
    <TextField label="Hosts" rows={2} placeholder="api.example.com" bind:value={typed.net} />
    <TextField label="Packages" rows={2} bind:value={typed.packages} />
  </div>
  <Tick
    label="Run it as a process on this machine"
    about="For Node, or packages with native code."
    bind:checked={native}
  />
</FormDialog>
