<!-- A skill's Markdown, as HTML that the core has sanitized. Its links lead nowhere until their address was shown. -->
<script lang="ts">
  import { backend } from '../backend';
  import type { FileDiff } from '../backend/types';
  import Files from '../code/Files.svelte';
  import PanelDialog from '../design/PanelDialog.svelte';
  import { ask } from '../shell/prompt.svelte';
  import { explain } from '../shell/toasts.svelte';
  import { spellOut } from './invisible';
  import { linkedPath } from './links';

  let { html, files }: { html: string; files: FileDiff[] } = $props();
  let opened = $state.raw<FileDiff>();

  function follow(written: string) {
    const path = linkedPath(written);
    if (path === null) return confirmLink(written);
    const file = files.find((file) => file.path === path && file.status !== 'removed');
    if (!file) return explain(`That link leads to ${written}, which is not a file of this skill`);
    opened = { ...file, lines: file.lines.filter((line) => line.new !== null) };
  }

  function confirmLink(written: string) {
    if (!/^(https?|mailto):/i.test(written) || !URL.canParse(written)) {
      return explain(`That link leads to ${written}, which is not a web address`);
    }
    // The parsed form shows a look-alike host as its punycode.
    const { href } = new URL(written);
    ask({
      title: 'Open this link?',
      body: "The tool's author wrote it. It opens outside Toolcrib.",
      quote: href,
      action: 'Open link',
      submit: () => backend.openLink(href),
    });
  }

  function wireLinks(root: HTMLElement) {
    for (const link of root.querySelectorAll<HTMLElement>('a[data-href]')) {
      const address = link.dataset.href ?? '';
      link.tabIndex = 0;
      link.title = spellOut(address);
      link.setAttribute('role', 'link');
      link.onclick = () => follow(address);
      link.onkeydown = (event) => {
        if (event.key !== 'Enter') return;
        event.preventDefault();
        follow(address);
      };
    }
  }
</script>

{#key html}
  {#if html.trim()}
    <div class="docs" {@attach wireLinks}>{@html html}</div>
  {:else}
    <p class="muted">Its SKILL.md has no text below the front matter.</p>
  {/if}
{/key}

{#if opened}
  <PanelDialog title="A file of this skill" onclose={() => (opened = undefined)}>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="scroller file" tabindex="0" role="group" aria-label="The file">
      <Files files={[opened]} diff={false} />
    </div>
  </PanelDialog>
{/if}

<style>
  .file {
    flex: none;
    height: 60vh;
  }

  .docs {
    max-width: 760px;
    font-size: 13.5px;
    line-height: 1.6;
    overflow-wrap: anywhere;
  }

  .docs :global {
    :is(p, ul, ol, pre, table, blockquote) {
      margin-bottom: 10px;
    }

    :is(h1, h2, h3, h4, h5, h6) {
      margin: 20px 0 6px;
      font-size: 13.5px;
      font-weight: 600;
    }

    h1 {
      font-size: 18px;
    }

    h2 {
      font-size: 15px;
    }

    :is(h1, h2, h3):first-child {
      margin-top: 0;
    }

    :is(ul, ol) {
      padding-left: 22px;
      list-style: revert;
    }

    a {
      color: var(--accent);
      text-decoration: underline;
      cursor: pointer;
    }

    code {
      padding: 1px 4px;
      border-radius: 4px;
      background: var(--hover);
    }

    pre {
      padding: 10px 12px;
      border: 1px solid var(--line);
      border-radius: var(--radius);
      background: var(--sunken);
    }

    pre code {
      padding: 0;
      background: none;
    }

    blockquote {
      padding-left: 12px;
      border-left: 3px solid var(--line-strong);
      color: var(--soft);
    }

    table {
      border-collapse: collapse;
      overflow-wrap: break-word;
    }

    :is(th, td) {
      padding: 4px 10px;
      border: 1px solid var(--line);
      text-align: left;
    }

    th {
      background: var(--sunken);
      font-weight: 600;
    }

    hr {
      margin: 16px 0;
      border: 0;
      border-top: 1px solid var(--line);
    }

    :is(code.raw-html, .blocked-image) {
      padding: 1px 4px;
      border: 1px dashed var(--warn);
      border-radius: 4px;
      background: var(--warn-tint);
      color: var(--warn);
      white-space: pre-wrap;
    }
  }
</style>
