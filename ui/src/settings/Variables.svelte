<script lang="ts">
  import Button from '../design/Button.svelte';
  import { callWithConfirmation } from '../shell/confirmations.svelte';
  import { ask } from '../shell/prompt.svelte';
  import Text from '../text/Text.svelte';
  import PairForm from './PairForm.svelte';

  let { variables }: { variables: Record<string, string> } = $props();

  const set = (name: string, value: string) => callWithConfirmation('set_setting', { key: `variables.${name}`, value });

  const remove = (name: string, value: string) =>
    ask({
      title: `Remove ${name}?`,
      body: 'No tool gets it from the next call on. Its value is:',
      quote: value,
      action: 'Remove',
      submit: () => set(name, ''),
    });
</script>

<div class="card">
  {#each Object.entries(variables) as [name, value] (name)}
    <div class="card-row row">
      <p class="grow mono wrap"><b>{name}</b> = <Text of={value} /></p>
      <Button compact kind="danger" aria-label="Remove {name}" onclick={() => remove(name, value)}>Remove</Button>
    </div>
  {/each}
  <PairForm name="Variable" value="Its value" action="Set" submit={set} />
</div>
