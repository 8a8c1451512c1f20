<!-- The whole graph without text, for when it is too small to read. A click zooms in. -->
<script lang="ts">
  import type { Drawing, DrawnEdge, DrawnNode } from './layout/drawing.ts';
  import { plainLines, rectangles } from './paths.ts';

  interface Props {
    /** Steps zoom out and in by turns, and its paths are long, so they are kept while it is hidden. */
    isShown: boolean;
    drawing: Drawing;
    edges: readonly DrawnEdge[];
    marked: readonly DrawnNode[];
    selected: DrawnNode | undefined;
    onpick: (node: DrawnNode) => void;
  }

  const { isShown, drawing, edges, marked, selected, onpick }: Props = $props();
  const current = $derived({
    loops: rectangles(drawing.loops),
    nodes: rectangles(drawing.nodes),
  });
  const currentLines = $derived(plainLines(edges));
  let last = { loops: '', nodes: '', lines: '' };
  const { loops, nodes, lines } = $derived.by(
    () => (last = isShown ? { ...current, lines: currentLines } : last),
  );

  /** There are no elements to click, so the nearest block is meant. */
  function onclick({ currentTarget, clientX, clientY }: MouseEvent): void {
    const screen = (currentTarget as SVGGraphicsElement).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(screen);
    const away = (node: DrawnNode): number =>
      Math.hypot(node.x + node.width / 2 - x, node.y + node.height / 2 - y);
    onpick(drawing.nodes.reduce((a, b) => (away(b) < away(a) ? b : a)));
  }
</script>

<!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
<g class={{ hidden: !isShown }} {onclick}>
  <rect class="ground" width={drawing.width} height={drawing.height} />
  <path class="loops" d={loops} />
  <path class="edges" d={lines} />
  <path class="nodes" d={nodes} />
  <path class="marked" d={rectangles(isShown ? marked : [])} />
  <path class="selected" d={rectangles(selected ? [selected] : [])} />
</g>

<style>
  g {
    cursor: zoom-in;
  }
  .hidden {
    display: none;
  }
  path {
    vector-effect: non-scaling-stroke;
  }
  .ground {
    fill: var(--paper);
  }
  .loops {
    fill: color-mix(in srgb, var(--hue-0) 7%, transparent);
    stroke: color-mix(in srgb, var(--hue-0) 45%, var(--paper));
  }
  .edges {
    fill: none;
    stroke: var(--rule-strong);
    stroke-width: 0.7;
  }
  .nodes {
    fill: var(--hue-7);
  }
  .marked,
  .selected {
    fill: var(--hue-3);
    stroke: var(--hue-3);
    stroke-width: 4;
  }
  .selected {
    fill: var(--accent);
    stroke: var(--accent);
  }
</style>
