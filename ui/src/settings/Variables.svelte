<script lang="ts">
  import ActionButton from '../design/ActionButton.svelte';
  import { callWithConfirmation } from '../shell/confirmations.svelte';
  import Text from '../text/Text.svelte';
  import PairForm from './PairForm.svelte';

  let { variables }: { variables: Record<string, string> } = $props();

  const set = (name: string, value: string) => callWithConfirmation('set_setting', { key: `variables.${name}`, value });
</script>

<div class="card">
  {#each Object.entries(variables) as [name, value] (name)}
    <div class="card-row row">
      <p class="grow mono wrap"><b>{name}</b> = <Text of={value} /></p>
      <ActionButton compact kind="danger" aria-label="Remove {name}" action={() => set(name, '')}>Remove</ActionButton>
    </div>
  {/each}
  <PairForm name="Variable" value="Its value" action="Set" submit={set} />
</div>
