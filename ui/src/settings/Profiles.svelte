<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { backend } from '../backend';
  import type { ProfileView } from '../backend/types';
  import Button from '../design/Button.svelte';
  import FailureNotice from '../design/FailureNotice.svelte';
  import { ask } from '../shell/prompt.svelte';
  import { to } from '../shell/route';
  import Clipped from '../text/Clipped.svelte';
  import Text from '../text/Text.svelte';
  import { count } from '../text/units';
  import ProfileDialog from './ProfileDialog.svelte';
  import { liveProfiles } from './settings';

  const query = liveProfiles();
  /** Null for a new one. */
  let editing = $state.raw<ProfileView | null>();

  function factsOf({ allow, deny, hooks, hides, native }: ProfileView) {
    const hooked = Object.values(hooks).flat().length;
    return [
      allow ? `Allows ${allow.length ? `only ${allow.join(', ')}` : 'no tool'}` : 'Allows all tools',
      deny.length && `Denies ${deny.join(', ')}`,
      hooked && count(hooked, 'hook'),
      hides.length && `Hides the library’s ${hides.join(', ')}`,
      native && 'May open a terminal',
    ].filter((fact) => typeof fact === 'string');
  }

  const remove = (name: string) =>
    ask({
      title: `Remove ${name}?`,
      body: 'Agents, tokens and scheduled tasks that have this profile can then call nothing.',
      action: 'Remove',
      submit: () => backend.call('remove_profile', { name }),
    });
</script>

<FailureNotice failure={query.failure} retry={query.refresh} />
{#if query.value}
  <ul class="card">
    {#each query.value as profile (profile.name)}
      {const { name, problem, behaviour } = $derived(profile)}
      <li class="card-row row">
        <div class="grow">
          <p class="wrap"><b>{name}</b> <span class="soft"><Text of={profile.description} /></span></p>
          {#if problem}
            <p class="bad toned small wrap">It can call nothing until its file is mended. <Text of={problem} /></p>
          {:else}
            <p class="dotted muted small">
              {#each factsOf(profile) as fact (fact)}<span><Text of={fact} /></span>{/each}
              {#each profile.own as skill (skill)}<span><a class="link" href={to.tool(skill)}>{skill}</a></span>{/each}
            </p>
          {/if}
          {#each profile.warnings as warning, index (index)}<p class="warn toned small wrap">
              <Text of={warning} />
            </p>{/each}
          {#if behaviour}<p class="soft small wrap">Rules: <Clipped of={behaviour} /></p>{/if}
        </div>
        <!-- A file that cannot be read shows as an empty profile, and saving that would allow everything. -->
        {#if !problem}<Button compact aria-label="Edit {name}" onclick={() => (editing = profile)}>Edit</Button>{/if}
        {#if name !== 'default'}<Button compact kind="danger" aria-label="Remove {name}" onclick={() => remove(name)}>
            Remove
          </Button>{/if}
      </li>
    {/each}
  </ul>
  <div><Button icon={Plus} onclick={() => (editing = null)}>Add a profile</Button></div>
  {#if editing !== undefined}
    <ProfileDialog known={editing} taken={query.value.map(({ name }) => name)} onclose={() => (editing = undefined)} />
  {/if}
{/if}
