<script lang="ts">
  import Pending from '../design/Pending.svelte';
  import Tabs from '../design/Tabs.svelte';
  import { sharedOverview } from '../shell/overview';
  import { to } from '../shell/route';
  import { router } from '../shell/router.svelte';
  import Text from '../text/Text.svelte';
  import Agent from './Agent.svelte';
  import AgentShells from './AgentShells.svelte';
  import Appearance from './Appearance.svelte';
  import Asking from './Asking.svelte';
  import Backup from './Backup.svelte';
  import Clients from './Clients.svelte';
  import Folders from './Folders.svelte';
  import Knowledge from './Knowledge.svelte';
  import Mirrors from './Mirrors.svelte';
  import Model from './Model.svelte';
  import NumberSetting from './NumberSetting.svelte';
  import Policy from './Policy.svelte';
  import Profiles from './Profiles.svelte';
  import RunCodeTools from './RunCodeTools.svelte';
  import Search from './Search.svelte';
  import Secrets from './Secrets.svelte';
  import Section from './Section.svelte';
  import { liveSettings } from './settings';
  import Team from './Team.svelte';
  import TextSetting from './TextSetting.svelte';
  import Tokens from './Tokens.svelte';
  import Upstreams from './Upstreams.svelte';
  import Variables from './Variables.svelte';

  let { section }: { section: string } = $props();

  const TABS = [
    { id: 'general', title: 'General' },
    { id: 'model', title: 'Models' },
    { id: 'access', title: 'Access' },
    { id: 'sharing', title: 'Sharing' },
  ] as const;
  const tab = $derived(
    ['search', 'knowledge'].includes(section) ? 'model' : (TABS.find(({ id }) => id === section)?.id ?? 'general'),
  );
  const query = liveSettings();
  const settings = $derived(query.value);
  const overview = sharedOverview();
</script>

<div class="bar">
  <h1>Settings</h1>
  <Tabs label="Settings" look="pills" tabs={TABS} selected={tab} onselect={(id) => router.replace(to.settings(id))} />
</div>
{#if !settings}
  <Pending failure={query.failure} retry={query.refresh} />
{:else}
  {#key tab}
    <div class="scroller">
      <div class="sections">
        {#if tab === 'model'}
          <Section
            title="Language model"
            about="It drives the agent, writes a tool when you ask it to, and answers tools that have the model permission."
          >
            <Model {settings} />
          </Section>
          <Section
            title="Agent"
            about="A turn lasts from your message to the agent’s answer. Time spent paused or waiting for review does not count."
          >
            <Agent {settings} />
          </Section>
          <Section
            title="Search"
            about="How tools and knowledge are found by meaning. After a change of model, reindex your collections."
            wanted={section === 'search'}
          >
            <Search {settings} />
          </Section>
          <Section
            title="Knowledge"
            about="Collections stay where they were made: a change here neither moves nor deletes them."
            wanted={section === 'knowledge'}
          >
            <Knowledge {settings} />
          </Section>
        {:else if tab === 'access'}
          <Section
            title="Profiles"
            about="A profile says which tools an agent may call. A task, token or server that names none gets the default."
          >
            <Profiles />
          </Section>
          <Section
            title="Tokens"
            about="For clients that reach Toolcrib over HTTP. Every request needs one, unless the server was started with --no-token."
          >
            <Tokens />
          </Section>
          <Section
            title="Upstream servers"
            about="Other MCP servers, whose tools are offered through Toolcrib. A tool that changes goes back to review."
          >
            <Upstreams />
          </Section>
          <Section
            title="Code mode"
            about="An agent’s code runs unreviewed in run_code, where it may call read-only tools. One that reaches a host, the model, a revealed secret or an upstream server must be listed here."
          >
            <RunCodeTools tools={settings.run_code_tools} />
          </Section>
        {:else if tab === 'sharing'}
          <Section
            title="Team"
            about="Shares approved tools and open proposals through git. A tool that no trusted key approved comes to your queue."
          >
            <Team {settings} />
          </Section>
          <Section
            title="Skills folders"
            about="Keeps a copy of each approved skill where a client looks for skills. Other files there are left alone."
          >
            <Mirrors folders={settings.skill_mirrors} />
          </Section>
          <Section title="Backup" about="The whole library in one zip, without your secrets or your signing key.">
            <Backup />
          </Section>
        {:else}
          <Section
            title="Clients"
            about="Connecting adds Toolcrib to a client’s MCP settings, and leaves the rest of them as they are."
          >
            <Clients clients={settings.clients} onconnect={query.refresh} />
          </Section>
          <Section title="Policy" about="What may go live without you, and who may decide.">
            <Policy policy={settings.policy} onsaved={(policy) => query.amend((now) => ({ ...now, policy }))} />
            <AgentShells trusted={settings.trust_agent_shells} />
          </Section>
          <Section title="Held calls" about="A tool that is set to ask you first waits before it changes anything.">
            <Asking {settings} />
          </Section>
          <Section
            title="Secrets"
            about="A tool sees a value only if you approved that. Otherwise Toolcrib puts it into requests to the hosts that you approved, and masks it in what comes back."
            wanted={section === 'secrets'}
          >
            <Secrets secrets={settings.secrets} />
          </Section>
          <Section
            title="Variables"
            about="Every approved tool gets these in its environment, such as a service’s address. They are not for secrets."
          >
            <Variables variables={settings.variables} />
          </Section>
          <Section title="Network" about="A tool’s permissions hold through a proxy too.">
            <div class="card">
              <TextSetting
                {settings}
                key="proxy"
                label="Proxy"
                about="If empty, HTTPS_PROXY and the like apply."
                placeholder="http://proxy.example.com:3128"
              />
            </div>
          </Section>
          <Section title="Watched folders" about="Saving a file in one of these checks the tool again.">
            <Folders skills={settings.skills_folder} own={settings.own_folders} />
          </Section>
          <Section
            title="Limits"
            about="How much is kept of recorded calls, how fast one agent may fill the queue, and how much memory calls may take."
          >
            <div class="card">
              <NumberSetting {settings} key="retention_days" label="Keep recorded calls for" unit="days" />
              <NumberSetting {settings} key="retention_runs" label="Keep at most" unit="calls a tool" />
              <NumberSetting {settings} key="proposals_per_minute" label="Let one agent file" unit="a minute" min={1} />
              <NumberSetting
                {settings}
                key="memory_budget_mb"
                label="Let all calls share"
                about="This is for each process. Beyond it, calls wait or fail."
                unit="MB of memory"
                min={1}
              />
            </div>
          </Section>
          <Section title="This window" about="These are kept on this device, not in the library.">
            <Appearance />
          </Section>
          {#if overview.value}
            <Section title="About" about="Toolcrib {overview.value.version}">
              <dl class="facts">
                <dt>Library</dt>
                <dd class="mono"><Text of={overview.value.home} /></dd>
                <dt>You decide as</dt>
                <dd><Text of={overview.value.reviewer} /></dd>
              </dl>
            </Section>
          {/if}
        {/if}
      </div>
    </div>
  {/key}
{/if}

<style>
  h1 {
    margin-right: 8px;
  }

  .sections {
    max-width: 960px;
    margin: 0 auto;
    padding: 0 20px 20px;
  }
</style>
