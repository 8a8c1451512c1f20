<!-- The control-flow graph. It is laid out once for each pass, so blocks hold still while stepping. -->
<script lang="ts">
  import type { Module } from '../../../src-core/ir/module.ts';
  import { Block, type BlockId } from '../../../src-core/model/block.ts';
  import { rowsOfStep, rowsShowing } from '../../replay/spotlight.ts';
  import { blockKey, subjectOfKey } from '../../replay/subjects.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { grouped, percent } from '../../ui/format.ts';
  import { MARK_SIGNS } from '../listing/lines.ts';
  import Diagram from './Diagram.svelte';
  import { drawingOf } from './drawing.svelte.ts';
  import { arrowHeads, curveThrough } from './edge-paths.ts';
  import { neighbourhood, passGraph, type PassGraph } from './pass-graph.ts';
  import Placement from './Placement.svelte';
  import { flowOf, sceneOf, sketchOf } from './scene.ts';

  const { debug }: { debug: Debugger } = $props();
  const app = useApp();
  const [WHOLE_UP_TO, NEIGHBOURS] = [60, 20];
  const { replay, frame, selection, rows } = $derived(debug);
  const pass = $derived(replay.timeline.passAt(debug.step));
  const graph = $derived(passGraph(replay, pass));

  const selectedRow = $derived(
    selection === undefined
      ? undefined
      : rowsShowing([subjectOfKey(selection)], frame.fn, rows).at(0),
  );
  const centre = $derived.by(() => {
    const row = rows.at(selectedRow ?? rowsOfStep(frame, rows).at(0) ?? 0);
    return row instanceof Block ? row.id : row?.block.id;
  });

  /** A neighbourhood is kept for as long as the centre stays within it. */
  let kept: { graph: PassGraph; blocks: Set<BlockId> } | undefined;
  const shown = $derived.by(() => {
    if (centre === undefined) return new Set(graph.keys());
    if (kept?.graph === graph && kept.blocks.has(centre)) return kept.blocks;
    const limit = graph.size > WHOLE_UP_TO ? NEIGHBOURS : Infinity;
    kept = { graph, blocks: neighbourhood(graph, centre, limit) };
    return kept.blocks;
  });
  const drawing = drawingOf(() => sketchOf(graph, shown, replay));

  const isIr = $derived(!frame.fn.has('machine'));
  let module: Module | undefined = $state.raw();
  $effect(() => {
    if (!isIr) return;
    void app.attempt(async () => (module = await debug.texts.profile()));
  });
  const edgeStep = $derived(replay.index.edgeSteps[debug.step]);
  const flow = $derived.by(() => {
    void edgeStep;
    return flowOf(replay.timeline.fn, module);
  });
</script>

{#if shown.size < graph.size}
  {const around = $derived(selectedRow === undefined ? 'this step' : 'the selection')}
  <p class="bar soft">{shown.size} of {grouped(graph.size)} blocks, around {around}</p>
{/if}
{#if drawing.current}
  {const { blocks, edges, placement } = $derived(sceneOf(drawing.current, frame, replay, flow))}
  <Diagram label="Control-flow graph" drawing={drawing.current} focus={centre}>
    {#each edges as { points, share, closesLoop }, index (index)}
      <path
        class={['edge', { back: closesLoop }]}
        d={curveThrough(points)}
        stroke-width={0.8 + share}
      />
    {/each}
    <path class="heads" d={arrowHeads(edges)} />
    <text class="share">
      {#each edges.filter(({ share }) => share < 1) as { points, share }, index (index)}
        <tspan x={points[1].x} y={points[1].y}>{percent(share)}</tspan>
      {/each}
    </text>
    {#each blocks as { id, x, y, width, height, mark, hue, ...block }, index (index)}
      {const selected = $derived(selectedRow !== undefined && id === centre)}
      {const [left, top] = $derived([x - width / 2, y - height / 2])}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
      <g
        class={['block', mark, { absent: !block.exists, selected }]}
        style:--depth="{Math.min(block.loopDepth, 4) * 7}%"
        onclick={() => debug.select(blockKey(id))}
      >
        <rect x={left} y={top} {width} {height} rx="5" />
        {#if hue !== undefined}
          <path class="chain hue-{hue}" d="M{left + 4} {top + 5}v{height - 10}" />
        {/if}
        <text>
          <tspan class="name" {x} y={top + 16}>
            {mark ? `${MARK_SIGNS[mark]} ` : ''}{block.name}
          </tspan><tspan {x} y={top + 30}>{block.caption}</tspan>
        </text>
      </g>
    {/each}
  </Diagram>
  {#if placement}<Placement {debug} {placement} />{/if}
{:else}
  <p class="empty">Laying out the graph…</p>
{/if}

<style>
  .edge {
    fill: none;
    stroke: var(--ink-soft);
  }
  .heads {
    fill: var(--ink-soft);
  }
  .back {
    stroke: var(--hue-0);
    stroke-dasharray: 5 3;
  }
  text {
    fill: var(--ink-soft);
    font: 10.5px var(--sans);
    text-anchor: middle;
  }
  .share {
    paint-order: stroke;
    stroke: var(--paper);
    stroke-width: 4;
  }
  .name {
    fill: var(--ink);
    font: 600 11px var(--mono);
  }
  .block {
    cursor: pointer;
  }
  rect {
    fill: color-mix(in srgb, var(--hue-0) var(--depth), var(--paper));
    stroke: var(--rule-strong);
  }
  .chain {
    stroke: var(--hue);
    stroke-linecap: round;
    stroke-width: 3;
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
  .selected rect {
    stroke: var(--accent);
    stroke-width: 2;
  }
</style>
