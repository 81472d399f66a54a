<script lang="ts">
  import { backend } from '../backend';
  import FormDialog from '../design/FormDialog.svelte';
  import Tabs from '../design/Tabs.svelte';
  import TextField from '../design/TextField.svelte';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import { assignments, headers, lines, names } from '../text/lists';

  let { onclose }: { onclose: () => void } = $props();

  const KINDS = [
    { id: 'program', title: 'A program' },
    { id: 'url', title: 'An address' },
  ] as const;
  let kind = $state<'program' | 'url'>('program');
  let timeout = $state(60);
  const typed = $state({ name: '', program: '', args: '', env: '', url: '', headers: '', secrets: '' });

  async function submit() {
    const reached =
      kind === 'url'
        ? { url: typed.url.trim(), headers: headers(typed.headers) }
        : { command: [typed.program.trim(), ...lines(typed.args)], env: assignments(typed.env) };
    const server = { name: typed.name.trim(), secrets: names(typed.secrets), timeout_s: timeout, ...reached };
    router.go(to.review((await backend.call('add_upstream', { server })).id));
  }
</script>

<FormDialog
  title="Add an MCP server"
  action="Ask for its tools"
  width={600}
  ready={!!typed.name.trim() && !!typed[kind].trim()}
  {submit}
  {onclose}
>
  <TextField first label="Name" about="Its tools are served with this before their names." bind:value={typed.name} />
  <Tabs label="How it is reached" look="pills" tabs={KINDS} selected={kind} onselect={(id) => (kind = id)} />
  {#if kind === 'program'}
    <TextField
      label="Program"
      placeholder="npx"
      about="It is started now, as you and outside the sandbox. Its tools then wait for review."
      bind:value={typed.program}
    />
    <div class="row top">
      <TextField label="Arguments" rows={3} placeholder="One a line" bind:value={typed.args} />
      <TextField label="Variables" rows={3} placeholder="NAME=value, one a line" bind:value={typed.env} />
    </div>
  {:else}
    <TextField label="Address" placeholder="https://example.com/mcp" bind:value={typed.url} />
    <TextField
      label="Headers"
      rows={3}
      placeholder="Name: value, one a line"
      about={'${NAME} in a value stands for a secret that you set. The value of a header such as Authorization or X-Api-Key is stored as a secret.'}
      bind:value={typed.headers}
    />
  {/if}
  <div class="row top">
    <TextField
      label="Secrets"
      about={kind === 'url'
        ? 'The name of one that you set: its bearer token.'
        : 'Names of ones that you set. It gets them as variables.'}
      bind:value={typed.secrets}
    />
    <label class="field">
      <span class="label">Seconds a call may take</span>
      <input class="input figure" type="number" min="1" required bind:value={timeout} />
    </label>
  </div>
</FormDialog>
