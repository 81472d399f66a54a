<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import ActionButton from '../design/ActionButton.svelte';
  import Button from '../design/Button.svelte';
  import { ask } from '../shell/prompt.svelte';
  import { names } from '../text/lists';
  import Text from '../text/Text.svelte';
  import { save } from './settings';

  let { tools }: { tools: string[] } = $props();

  const add = () =>
    ask({
      title: 'Admit a tool to code mode',
      body: 'An agent’s code could then send this tool whatever the other tools gave it, and so carry that data out.',
      field: { label: 'Tool', placeholder: 'Its name, as agents call it' },
      action: 'Admit',
      submit: (typed) => save('run_code_tools', [...new Set([...tools, ...names(typed)])]),
    });

  function remove(tool: string) {
    const others = tools.filter((other) => other !== tool);
    return save('run_code_tools', others);
  }
</script>

<ul class="card">
  {#each tools as tool, index (index)}
    <li class="card-row row">
      <p class="grow mono wrap"><Text of={tool} /></p>
      <ActionButton compact aria-label="Remove {tool}" action={() => remove(tool)}>Remove</ActionButton>
    </li>
  {:else}
    <li class="card-row muted">No such tool is admitted.</li>
  {/each}
</ul>
<div><Button icon={Plus} onclick={add}>Admit a tool</Button></div>
