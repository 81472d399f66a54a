<script lang="ts">
  import { backend } from '../backend';
  import FormDialog from '../design/FormDialog.svelte';
  import Tabs from '../design/Tabs.svelte';
  import TextField from '../design/TextField.svelte';
  import { ServerSignIn } from '../sign-in/serverSignIn.svelte';
  import ServerSignInFields from '../sign-in/ServerSignInFields.svelte';
  import { assignments, headers, lines, names } from '../text/lists';

  let { onclose }: { onclose: () => void } = $props();

  const KINDS = [
    { id: 'program', title: 'A program' },
    { id: 'url', title: 'An address' },
  ] as const;
  let kind = $state<'program' | 'url'>('program');
  let timeout = $state(60);
  const typed = $state({ name: '', program: '', args: '', env: '', url: '', headers: '', secrets: '' });
  const signIn = new ServerSignIn();

  function choose(chosen: typeof kind) {
    kind = chosen;
    if (chosen === 'program') signIn.wanted = false;
  }

  async function submit() {
    const reached =
      kind === 'url'
        ? { url: typed.url.trim(), headers: headers(typed.headers) }
        : { command: [typed.program.trim(), ...lines(typed.args)], env: assignments(typed.env) };
    const server = { name: typed.name.trim(), secrets: names(typed.secrets), timeout_s: timeout, ...reached };
    await signIn.add({ server }, server.name, () => backend.call('add_upstream', { server }));
  }
</script>

<FormDialog
  title="Add an MCP server"
  action={signIn.action}
  width={600}
  ready={!!typed.name.trim() && !!typed[kind].trim()}
  {submit}
  {onclose}
>
  {#if !signIn.waiting?.url}
    <TextField first label="Name" about="It becomes the prefix of its tools’ names." bind:value={typed.name} />
    <Tabs label="How it is reached" look="pills" tabs={KINDS} selected={kind} onselect={choose} />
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
          ? 'The name of the secret that holds its bearer token.'
          : 'Names of your secrets, which it gets as variables.'}
        bind:value={typed.secrets}
      />
      <label class="field">
        <span class="label">Seconds a call may take</span>
        <input class="input figure" type="number" min="1" required bind:value={timeout} />
      </label>
    </div>
  {/if}
  {#if kind === 'url'}<ServerSignInFields {signIn} />{/if}
</FormDialog>
