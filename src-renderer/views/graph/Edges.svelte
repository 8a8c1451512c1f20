<!-- The edges of the graph that are in part of its drawing. A likely edge is thicker. -->
<script lang="ts">
  import type { Func } from '../../../src-core/model/func.ts';
  import type { Flow } from '../../replay/flow.ts';
  import { percent } from '../../ui/format.ts';
  import { contains } from './camera.ts';
  import type { Box, Drawing, DrawnEdge, DrawnNode } from './layout/drawing.ts';
  import { arrowHeads, crosses, edgeLines } from './paths.ts';
  import { sharesOf } from './scene.ts';

  interface Props {
    drawing: Drawing;
    edges: readonly DrawnEdge[];
    part: Box;
    fn: Func;
    flow: Flow | undefined;
    selected: DrawnNode | undefined;
  }

  const { drawing, edges, part, fn, flow, selected }: Props = $props();
  const near = $derived(edges.filter((edge) => crosses(edge, part)));
  const shares = $derived(sharesOf(near, fn, flow));
  const labelled = $derived(
    [...shares].filter(
      ([{ from, label }, share]) =>
        share < 1 &&
        !drawing.nodeOf.get(from)?.isFolded &&
        contains(part, { ...label, width: 0, height: 0 }),
    ),
  );
  const isLikely = (edge: DrawnEdge): boolean => (shares.get(edge) ?? 0) > 0.5;
  const isSelected = ({ from, to }: DrawnEdge): boolean =>
    drawing.nodeOf.get(from) === selected || drawing.nodeOf.get(to) === selected;
</script>

{#snippet lines(kind: string, some: readonly DrawnEdge[])}
  <path class="edge {kind}" d={edgeLines(some, part)} />
  <path class="heads {kind}" d={arrowHeads(some, part)} />
{/snippet}

{@render lines(
  'unlikely',
  near.filter((edge) => !edge.closesLoop && !isLikely(edge)),
)}
{@render lines(
  'likely',
  near.filter((edge) => !edge.closesLoop && isLikely(edge)),
)}
{@render lines(
  'back',
  near.filter(({ closesLoop }) => closesLoop),
)}
{@render lines('selected', selected ? near.filter(isSelected) : [])}
<text>
  {#each labelled as [{ label }, share], index (index)}
    <tspan x={label.x} y={label.y}>{percent(share)}</tspan>
  {/each}
</text>

<style>
  path {
    --tone: var(--hue-7);
  }
  .edge {
    fill: none;
    stroke: var(--tone);
  }
  .heads {
    fill: var(--tone);
  }
  .likely {
    --tone: var(--ink-soft);
    stroke-width: 1.6;
  }
  .back {
    --tone: var(--hue-1);
    stroke-width: 1.6;
  }
  .selected {
    --tone: var(--accent);
    stroke-width: 2.2;
  }
  text {
    fill: var(--ink-soft);
    font: 10px var(--sans);
  }
</style>
