<!-- The less common commands of a screen, behind one button. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import { tick } from 'svelte';
  import { run, type Command } from '../shell/commands.svelte';
  import Keys from '../shell/Keys.svelte';
  import Button from './Button.svelte';

  interface Props {
    label: string;
    commands: Command[];
    /** Its button shows the label, in place of three dots. */
    named?: boolean;
    disabled?: boolean;
  }

  let { label, commands, named = false, disabled = false }: Props = $props();
  let open = $state(false);
  let root = $state<HTMLElement>();

  const items = () => [...(root?.querySelectorAll<HTMLElement>('[role=menuitem]') ?? [])];

  async function show() {
    open = true;
    await tick();
    items()[0]?.focus();
  }

  function close() {
    root?.querySelector('button')?.focus();
    open = false;
  }

  function choose(command: Command) {
    close();
    run(command);
  }

  function onkeydown(event: KeyboardEvent) {
    event.stopPropagation();
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) {
      event.preventDefault();
      const all = items();
      all.at((all.indexOf(event.target as HTMLElement) + step) % all.length)?.focus();
    } else if (event.key === 'Escape' || event.key === 'Tab') close();
  }
</script>

<svelte:window onpointerdown={(event) => (open &&= !!root?.contains(event.target as Node))} />

{#if commands.length}
  <div class="root" bind:this={root}>
    {const opener = $derived({
      'aria-haspopup': 'menu',
      'aria-expanded': open,
      disabled,
      onclick: open ? close : show,
    } as const)}
    {#if named}<Button {...opener}>{label}<ChevronDown class="muted" /></Button>{:else}<Button
        icon={Ellipsis}
        {label}
        {...opener}
      />{/if}
    {#if open && !disabled}
      <div role="menu" aria-label={label} tabindex="-1" {onkeydown}>
        {#each commands as command (command.id)}
          <button type="button" role="menuitem" tabindex="-1" class="row" onclick={() => choose(command)}>
            {#if command.icon}<command.icon class="muted" />{/if}
            <span class="grow">{command.title}</span>
            {#if command.key}<Keys of={command.key} />{/if}
          </button>
        {/each}
      </div>
    {/if}
  </div>
{/if}

<style>
  .root {
    position: relative;
    display: flex;
  }

  [role='menu'] {
    position: absolute;
    z-index: 10;
    top: 33px;
    right: 0;
    min-width: 230px;
    padding: 4px;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  [role='menuitem'] {
    width: 100%;
    height: 30px;
    padding: 0 8px;
    border-radius: 5px;
    outline: none;
    white-space: nowrap;
  }

  [role='menuitem']:hover,
  [role='menuitem']:focus-visible {
    background: var(--pressed);
  }
</style>
