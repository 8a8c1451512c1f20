<!-- The blocks of the graph that are in part of its drawing. -->
<script lang="ts">
  import type { PlacementState } from '../../../src-core/mir/placement-tables.ts';
  import type { Mark } from '../../replay/changes.ts';
  import type { Flow } from '../../replay/flow.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { Recycler } from '../../ui/recycler.ts';
  import { MARK_SIGNS } from '../listing/lines.ts';
  import { overlaps, type Box, type Drawing, type DrawnNode } from './layout/drawing.ts';
  import { blocksOf } from './scene.ts';

  interface Props {
    debug: Debugger;
    drawing: Drawing;
    part: Box;
    flow: Flow | undefined;
    placement: PlacementState | undefined;
    marks: ReadonlyMap<DrawnNode, Mark>;
    topic: DrawnNode | undefined;
    selected: DrawnNode | undefined;
    onpick: (node: DrawnNode) => void;
  }

  const { debug, drawing, part, flow, placement, marks, topic, selected, onpick }: Props = $props();
  const near = $derived(drawing.nodes.filter((node) => overlaps(node, part)));
  const recycler = new Recycler<DrawnNode>();
  const keys = $derived(recycler.keysOf(near));
  const blocks = $derived(blocksOf(near, debug.frame, debug.replay, flow, placement));
</script>

<!-- No block has a transform, since each one would be painted and layered on its own. -->
{#each blocks as { node, name, caption, exists, hue }, index (keys[index])}
  {const { x, y, width, height, isFolded } = $derived(node)}
  {const mark = $derived(marks.get(node))}
  <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
  <g
    class={[
      'block',
      mark,
      { absent: !exists, folded: isFolded, topic: node === topic, selected: node === selected },
    ]}
    onclick={() => onpick(node)}
  >
    <rect {x} {y} {width} {height} rx="5" />
    {#if hue !== undefined}<path class="chain hue-{hue}" d="M{x + 4} {y + 5}v{height - 10}" />{/if}
    <text>
      <tspan class="name" x={x + width / 2} y={y + 15}>
        {isFolded ? '▸ ' : mark ? `${MARK_SIGNS[mark]} ` : ''}{name}
      </tspan><tspan x={x + width / 2} y={y + 29}>{caption}</tspan>
    </text>
  </g>
{/each}

<style>
  .block {
    cursor: pointer;
  }
  text {
    fill: var(--ink-soft);
    font: 10.5px var(--sans);
    text-anchor: middle;
  }
  .name {
    fill: var(--ink);
    font: 600 11px var(--mono);
  }
  rect {
    fill: var(--paper);
    stroke: var(--rule-strong);
  }
  .chain {
    stroke: var(--hue);
    stroke-linecap: round;
    stroke-width: 3;
  }
  .folded rect {
    fill: color-mix(in srgb, var(--hue-0) 14%, var(--paper));
    stroke: var(--hue-0);
  }
  .absent rect {
    stroke-dasharray: 3 3;
  }
  .absent .name {
    fill: var(--ink-soft);
    font-weight: 400;
  }
  .added rect {
    fill: var(--added-wash);
    stroke: var(--added);
  }
  .removed rect {
    fill: var(--removed-wash);
    stroke: var(--removed);
  }
  .changed rect,
  .moved rect {
    fill: var(--changed-wash);
    stroke: var(--changed);
  }
  .topic rect {
    stroke: var(--changed);
    stroke-width: 1.6;
  }
  .selected rect {
    stroke: var(--accent);
    stroke-width: 2;
  }
</style>
