<!-- A scrolling, zooming surface for a drawing, which keeps one of its nodes in view. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import type { Drawing } from './layout.ts';

  interface Props {
    label: string;
    drawing: Drawing;
    focus: number | undefined;
    children: Snippet;
  }

  const { label, drawing, focus, children }: Props = $props();
  /** A drawing shrinks to fit, but no further than can be read. */
  const SMALLEST_FIT = 0.8;
  let room = $state(0);
  let zoom = $state(1);
  const scale = $derived(zoom * Math.max(SMALLEST_FIT, Math.min(1, (room - 2) / drawing.width)));
  const focused = $derived(drawing.nodes.find(({ id }) => id === focus));

  /** Scrolling lays the page out, so it waits until every view has been written. */
  function follow(surface: HTMLElement): void {
    if (!focused) return;
    const [x, y] = [(focused.x - drawing.left) * scale, focused.y * scale];
    const [dx, dy] = [(focused.width * scale) / 2, (focused.height * scale) / 2];
    queueMicrotask(() => reveal(surface, [x, y], [dx, dy]));
  }

  function reveal(surface: HTMLElement, [x, y]: number[], [dx, dy]: number[]): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = surface;
    if (x - dx < scrollLeft || x + dx > scrollLeft + clientWidth)
      surface.scrollLeft = x - clientWidth / 2;
    if (y - dy < scrollTop || y + dy > scrollTop + clientHeight)
      surface.scrollTop = y - clientHeight / 2;
  }
</script>

<div class="pane grow frame">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="body"
    role="group"
    aria-label={label}
    tabindex="0"
    bind:clientWidth={room}
    {@attach follow}
  >
    <svg
      width={drawing.width * scale}
      height={drawing.height * scale}
      viewBox="{drawing.left} 0 {drawing.width} {drawing.height}"
      data-chart
    >
      {@render children()}
    </svg>
  </div>
  <div class="zoom">
    <IconButton label="Shrink the drawing" icon="minus" onclick={() => (zoom /= 1.25)} />
    <IconButton label="Enlarge the drawing" icon="plus" onclick={() => (zoom *= 1.25)} />
  </div>
</div>

<style>
  .frame {
    position: relative;
  }
  .body {
    contain: strict;
    scrollbar-gutter: stable;
  }
  svg {
    display: block;
    margin-inline: auto;
    user-select: none;
  }
  .zoom {
    position: absolute;
    top: 6px;
    right: 14px;
    display: flex;
    border: 1px solid var(--rule);
    border-radius: var(--radius);
    background: var(--paper);
  }
</style>
