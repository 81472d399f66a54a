<!-- A virtual list that scrolls with the page around it, below other content. -->
<script lang="ts" generics="T">
  import { tick, type Snippet } from 'svelte';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';

  interface Props {
    items: T[];
    key: (item: T, index: number) => string | number;
    rowHeight: number;
    /** The indexes of rows that stay in the page when they are out of view. */
    keepMounted?: number[];
    row: Snippet<[T, number]>;
  }

  let { items, key, rowHeight, keepMounted, row }: Props = $props();
  let list = $state<VirtualizerHandle>();
  let scroller = $state<HTMLElement>();
  let above = $state(0);

  export const show = (index: number) => list?.scrollToIndex(index, { align: 'center' });

  function place(root: HTMLElement) {
    const page = root.closest<HTMLElement>('.scroller');
    if (!page) return;
    const measure = () => {
      above = root.getBoundingClientRect().top - page.getBoundingClientRect().top + page.scrollTop;
    };
    measure();
    scroller = page;
    const observer = new ResizeObserver(measure);
    for (const part of page.children) observer.observe(part);
    // The list learns its offset from scroll events alone, and the page may be scrolled already.
    void tick().then(() => requestAnimationFrame(() => page.scrollTop && page.dispatchEvent(new Event('scroll'))));
    return () => observer.disconnect();
  }
</script>

<div {@attach place} style:min-height={scroller ? null : `${items.length * rowHeight}px`}>
  {#if scroller}
    <Virtualizer
      bind:this={list}
      data={items}
      getKey={key}
      itemSize={rowHeight}
      scrollRef={scroller}
      startMargin={above}
      {keepMounted}
      children={row}
    />
  {/if}
</div>
