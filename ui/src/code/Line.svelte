<!-- One line of code. It wraps, so that nothing can hide beyond the right edge. -->
<script lang="ts">
  import type { DiffLine } from '../backend/types';
  import type { Colours } from './colours';
  import { spansOf, type Span } from './spans';

  interface Props {
    line: DiffLine;
    numbers: ('old' | 'new')[];
    /** Whether being added or removed is worth showing. */
    diff: boolean;
    colours: Colours | null | undefined;
    missed: boolean;
    target: boolean;
    oncomment?: () => void;
  }

  let { line, numbers, diff, colours, missed, target, oncomment }: Props = $props();

  const DEEPEST_HANG = 24;
  const change = $derived(!diff ? null : line.old === null ? 'added' : line.new === null ? 'removed' : null);
  const spans = $derived(spansOf(line.text, colours?.(line) ?? [], line.marks));
  const hang = $derived(Math.min(DEEPEST_HANG, line.text.search(/[^ ]|$/)) + 2);

  /** By hand, since a block with its effects for each token is most of what a scroll would cost. */
  function write(code: HTMLElement) {
    const nodeOf = ({ text, style }: Span) =>
      style ? Object.assign(document.createElement('span'), { className: style, textContent: text }) : text;
    const nodes = document.createDocumentFragment();
    for (const span of spans) nodes.append(nodeOf(span));
    code.replaceChildren(nodes);
  }
</script>

<div class={['line mono', change, { target }]}>
  {#if numbers.includes('old')}<span class="number">{line.old}</span>{/if}
  {#if numbers.includes('new')}<span class="number">{line.new}</span>{/if}
  <span class={['sign', { missed }]} title={missed ? 'No example or test runs this line' : undefined}>
    {change === 'added' ? '+' : change === 'removed' ? '−' : ''}
  </span>
  <!-- What wraps stays right of its line's indentation, so that it cannot pass for a statement of its own. -->
  <code style:padding-left="{hang}ch" style:text-indent="-{hang}ch" {@attach write}></code>
  {#if missed}<span class="untested">not run</span>{/if}
  {#if oncomment}
    <button type="button" tabindex="-1" aria-label="Comment on line {line.new}" onclick={oncomment}>+</button>
  {/if}
</div>

<style>
  .line {
    display: flex;
    min-width: 0;
    min-height: 20px;
    line-height: 20px;
  }

  .added {
    background: var(--good-tint);
  }

  .removed {
    background: var(--bad-tint);
  }

  .target {
    outline: 1px solid var(--accent);
    outline-offset: -1px;
  }

  .number,
  .sign,
  .untested {
    flex: none;
    color: var(--muted);
    -webkit-user-select: none;
    user-select: none;
  }

  .number {
    width: 40px;
    padding-right: 6px;
    font-size: 11px;
    text-align: right;
    /* The button lies under it. */
    pointer-events: none;
  }

  .sign {
    width: 18px;
    text-align: center;
  }

  .missed {
    box-shadow: inset 2px 0 var(--warn);
  }

  .untested {
    padding-right: 10px;
    color: var(--warn);
    font: 11px/20px var(--sans);
  }

  code {
    flex: 1;
    min-width: 0;
    padding-right: 10px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    tab-size: 4;
    /* Right-to-left letters must not move the code around them. */
    unicode-bidi: bidi-override;
  }

  code :global(.changed) {
    padding-block: 1px;
  }

  .added :global(.changed) {
    background: var(--good-mark);
  }

  .removed :global(.changed) {
    background: var(--bad-mark);
  }

  /* In the flow and with no opacity, so that it costs the browser no layer for each line. */
  button {
    flex: none;
    order: -1;
    align-self: flex-start;
    width: 18px;
    margin: 1px -20px 0 2px;
    border-radius: 4px;
    color: transparent;
    font: 600 14px/18px var(--sans);
    text-align: center;
    -webkit-user-select: none;
    user-select: none;
  }

  .line:hover button {
    position: relative;
    background: var(--accent-fill);
    color: #fff;
  }
</style>
