<!-- The screen that the address names. Only Review is in the first download. -->
<script lang="ts">
  import { Failure } from '../backend/failure';
  import Pending from '../design/Pending.svelte';
  import ReviewScreen from '../review/ReviewScreen.svelte';
  import { router } from './router.svelte';

  const route = $derived(router.route);
  const screen = $derived(route.screen);
  const toolName = $derived('name' in route ? route.name : '');
</script>

{#key `${screen} ${toolName}`}
  <svelte:boundary>
    {#if route.screen === 'review'}
      <ReviewScreen id={route.id} list={route.list} />
    {:else}
      {#await import('./later') then later}
        {#if route.screen === 'library'}
          <later.LibraryScreen />
        {:else if route.screen === 'held'}
          <later.HeldScreen id={route.id} />
        {:else if route.screen === 'tool'}
          <later.ToolScreen name={route.name} tab={route.tab} version={route.version} />
        {:else if route.screen === 'versions'}
          <later.VersionsScreen name={route.name} from={route.from} to={route.to} />
        {:else if route.screen === 'gaps'}
          <later.GapsScreen id={route.id} log={route.log} ask={route.ask} />
        {:else if route.screen === 'knowledge'}
          <later.KnowledgeScreen name={route.collection} />
        {:else if route.screen === 'agent'}
          <later.AgentScreen id={route.id} scheduled={route.scheduled} />
        {:else if route.screen === 'runs'}
          <later.RunsScreen id={route.id} tool={route.tool} />
        {:else if route.screen === 'audit'}
          <later.AuditScreen />
        {:else}
          <later.SettingsScreen section={route.section} />
        {/if}
      {:catch thrown}
        <Pending failure={Failure.from(thrown)} retry={() => location.reload()} />
      {/await}
    {/if}
    {#snippet failed(thrown, reset)}
      <Pending failure={new Failure('UNEXPECTED', 'This screen could not be drawn.', String(thrown))} retry={reset} />
    {/snippet}
  </svelte:boundary>
{/key}
