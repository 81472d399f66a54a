<script lang="ts">
  import { spellOut } from '../text/invisible';
  import { inline } from '../text/json';
  import Text from '../text/Text.svelte';
  import { asTyped, type Field } from './fields';

  interface Props {
    field: Field;
    /** Undefined until it is touched. */
    text: string | undefined;
    problem: string | undefined;
    onchange: (text: string | undefined) => void;
  }

  let { field, text, problem, onchange }: Props = $props();
  const HOW = { text: ', as text or JSON', lines: ', one a line or as JSON', json: ', as JSON' };
  const id = $props.id();
  const fallback = $derived(field.default === undefined ? '' : spellOut(asTyped(field, field.default)));
  const shared = $derived({
    id,
    value: text ?? '',
    'aria-invalid': !!problem,
    'aria-required': field.required,
    'aria-describedby': `${id}-about`,
    oninput: (event: { currentTarget: { value: string } }) => onchange(event.currentTarget.value),
  });
</script>

<div class={['field', { wide: field.control === 'text' || field.control === 'json' }]}>
  <div class="row">
    <label for={id}><b class="mono"><Text of={field.name} /></b></label>
    <span class="grow truncate muted small">
      {#if field.control !== 'choice'}<Text of={field.type} />{field.control === 'json'
          ? HOW[field.bare ?? 'json']
          : ''}{/if}
    </span>
    {#if field.required}
      <span class="muted small">required</span>
    {:else if text !== undefined && field.control === 'text'}
      <button type="button" class="link small" onclick={() => onchange(undefined)}>Leave out</button>
    {/if}
  </div>
  {#if field.control === 'choice'}
    <select class="input" {...shared}>
      <option value="">{fallback ? `Default: ${fallback}` : field.required ? 'Choose…' : 'Left out'}</option>
      {#each field.choices.map(inline) as choice, index (index)}<option value={choice}>
          {spellOut(choice)}
        </option>{/each}
    </select>
  {:else if field.control === 'number'}
    <input class="input mono" inputmode="decimal" autocomplete="off" placeholder={fallback} {...shared} />
  {:else}
    <textarea
      class="input mono"
      rows={Math.min(8, Math.max((text ?? '').split('\n').length, Math.ceil((text ?? '').length / 60)))}
      spellcheck="false"
      placeholder={text === undefined ? fallback : 'Empty text'}
      {...shared}></textarea>
  {/if}
  <p id="{id}-about" class={['small wrap', problem ? 'bad toned' : 'muted']}>
    <Text of={problem ?? field.description} />
  </p>
</div>

<style>
  .field {
    gap: 3px;
  }

  .wide {
    grid-column: 1 / -1;
  }

  select.input {
    width: 100%;
  }
</style>
