<!-- A long list of rows of one height, of which only those on screen exist. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { Recycler } from './recycler.ts';
  import { scrollingTo, trackSideways, visibleRange } from './scrolling.ts';

  interface Props {
    label: string;
    count: number;
    rowHeight: number;
    /** Scrolled into view whenever it changes. */
    reveal?: number;
    /** The row to highlight, for a list in which that changes with every step. */
    current?: number;
    /** For rows that need to know how far it is scrolled sideways. */
    tracksSideways?: boolean;
    row: Snippet<[number]>;
  }

  const { label, count, rowHeight, reveal, current, tracksSideways = false, row }: Props = $props();
  let top = $state(0);
  let height = $state(0);
  const [first, end] = $derived(visibleRange({ top, height }, count, rowHeight));
  const indexes = $derived(Array.from({ length: end - first }, (_, offset) => first + offset));
  const recycler = new Recycler<number>();
  const keys = $derived(recycler.keysOf(indexes));
  const revealed = $derived(reveal ?? -1);

  // The rows are chosen before they are drawn, so that the page is laid out once.
  $effect.pre(() => {
    const [y, now] = [revealed * rowHeight, untrack(() => top)];
    // A row on either side shows what a step would go to.
    const margin = height >= 4 * rowHeight ? rowHeight : 0;
    const [above, below] = [y - margin, y + rowHeight + margin];
    if (revealed < 0 || height === 0 || (above >= now && below <= now + height)) return;
    const least = above < now ? above : below - height;
    const wanted = Math.abs(least - now) > 2 * rowHeight ? y - height / 3 : least;
    top = Math.max(0, Math.min(wanted, untrack(() => count) * rowHeight - height));
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  class="body"
  role="group"
  aria-label={label}
  tabindex="0"
  {@attach scrollingTo(top)}
  {@attach tracksSideways && trackSideways}
  bind:clientHeight={height}
  onscroll={(event) => (top = event.currentTarget.scrollTop)}
>
  <div
    class={['rows', { highlighted: current !== undefined }]}
    style:height="{count * rowHeight}px"
    style:padding-top="{first * rowHeight}px"
    style:grid-auto-rows="{rowHeight}px"
  >
    {#each indexes as index, place (keys[place])}
      {@render row(index)}
    {/each}
    {#if current !== undefined}
      <div
        class="highlight"
        style:height="{rowHeight}px"
        style:translate="0 {current * rowHeight}px"
      ></div>
    {/if}
  </div>
</div>

<style>
  .body {
    contain: strict;
    overflow-anchor: none;
    scrollbar-gutter: stable;
  }
  .rows {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
  }
  /* Moving a layer takes a millisecond less than giving another row a background. */
  .highlighted {
    --current-wash: none;
    --current-edge: none;
    position: relative;
  }
  .body:has(.highlighted) {
    background: var(--paper);
    will-change: scroll-position;
  }
  .highlight {
    position: absolute;
    inset: 0 0 auto;
    border-left: 3px solid var(--accent);
    background: color-mix(in srgb, var(--accent) 12%, transparent);
    pointer-events: none;
    will-change: translate;
  }
</style>
