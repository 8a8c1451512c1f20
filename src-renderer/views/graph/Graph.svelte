<!-- The control-flow graph. It is laid out once for each pass, so blocks hold still while stepping. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { blockFrequencies } from '../../../src-core/analysis/block-frequency.ts';
  import { edgeProbabilities } from '../../../src-core/analysis/branch-probability.ts';
  import { loopInfo } from '../../../src-core/analysis/loops.ts';
  import { Block, type BlockId } from '../../../src-core/model/block.ts';
  import { Instr } from '../../../src-core/model/instr.ts';
  import { placementState } from '../../../src-core/passes/placement/tables.ts';
  import { rowsOfStep, rowsShowing } from '../../replay/spotlight.ts';
  import { blockKey, subjectOfKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { grouped, rounded } from '../../ui/format.ts';
  import { MARK_SIGNS } from '../listing/lines.ts';
  import { chainMarks } from './chains.ts';
  import Diagram from './Diagram.svelte';
  import { curveThrough, drawingOf } from './drawing.svelte.ts';
  import type { Drawing, Sketch } from './layout.ts';
  import { neighbourhood, passGraph } from './pass-graph.ts';
  import Placement from './Placement.svelte';

  const { debug }: { debug: Debugger } = $props();
  const [WHOLE_UP_TO, NEIGHBOURS, LONGEST_NAME, GLYPH] = [60, 20, 20, 6.7];
  const { replay, frame } = $derived(debug);
  const { fn } = $derived(replay.timeline);
  const pass = $derived(replay.timeline.passAt(debug.step));
  const graph = $derived(passGraph(replay, pass));

  const centre = $derived.by((): BlockId | undefined => {
    const { selection, rows } = debug;
    const selected =
      selection === undefined ? [] : rowsShowing([subjectOfKey(selection)], fn, rows);
    const row = rows[selected.at(0) ?? rowsOfStep(frame, rows).at(0) ?? 0];
    return row instanceof Block ? row.id : (row as Instr | undefined)?.block.id;
  });

  let kept: { graph: unknown; blocks: Set<BlockId> } | undefined;
  const shown = $derived.by(() => {
    if (centre === undefined) return new Set<BlockId>();
    if (kept?.graph === graph && kept.blocks.has(centre)) return kept.blocks;
    kept = {
      graph,
      blocks: neighbourhood(graph, centre, graph.size > WHOLE_UP_TO ? NEIGHBOURS : Infinity),
    };
    return kept.blocks;
  });

  function nameOf(id: BlockId): string {
    const name = replay.speller.block(id).replace(/^%/, '');
    return name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name;
  }

  const drawing = drawingOf((): Sketch => {
    const ids = [...graph.keys()].filter((id) => shown.has(id));
    const widthOf = (id: BlockId): number =>
      Math.max(112, untrack(() => nameOf(id)).length * GLYPH + 26);
    return {
      nodes: ids.map((id) => ({ id, width: widthOf(id), height: 38 })),
      edges: ids.flatMap((id) =>
        (graph.get(id) ?? []).filter((to) => shown.has(to)).map((to) => [id, to] as const),
      ),
    };
  });

  const version = $derived(frame.fn.graphVersion);
  const frequencies = $derived(version >= 0 && fn.firstBlock ? blockFrequencies(fn) : undefined);
  const loops = $derived(frame.fn.firstBlock && loopInfo(fn));
  const placement = $derived(placementState(frame.fn));
  const chains = $derived(placement && chainMarks(placement));
  const worked = $derived(new Set([...frame.changes.instrs.keys()].map(({ block }) => block)));

  function edgeState({
    from,
    to,
  }: Drawing['edges'][number]): { share: number; isBack: boolean } | undefined {
    const [source, target] = [frame.fn.block(from as BlockId), frame.fn.block(to as BlockId)];
    const index = source.attached ? source.successors.indexOf(target) : -1;
    if (index < 0) return undefined;
    const loop = loops?.loopOf(target);
    return {
      share: edgeProbabilities(fn, source)[index],
      isBack: loop?.header === target && loop.contains(source),
    };
  }

  function captionOf(block: Block): string {
    if (!block.attached)
      return replay.index.madeAt(blockKey(block.id)) > debug.step ? 'not yet' : 'removed';
    const depth = loops?.depthOf(block) ?? 0;
    const standing = chains?.get(block.id)?.caption ?? (depth > 0 && `loop ${depth}`);
    return [`×${rounded(frequencies?.[block.id] ?? 0)}`, standing].filter(Boolean).join(' · ');
  }
</script>

{#if shown.size < graph.size}
  <p class="bar soft">
    {shown.size} of {grouped(graph.size)} blocks, around {debug.selection === undefined
      ? 'this step'
      : 'the selection'}
  </p>
{/if}
{#if drawing.current}
  <Diagram label="Control-flow graph" drawing={drawing.current} focus={centre}>
    {#each drawing.current.edges as edge (edge)}
      {const state = $derived(edgeState(edge))}
      {#if state}
        <path
          class={['edge', { back: state.isBack }]}
          d={curveThrough(edge.points)}
          stroke-width={0.8 + state.share}
          marker-end="url(#arrow)"
        />
        {#if state.share < 1}
          <text class="share" x={edge.points[1].x} y={edge.points[1].y}>
            {Math.round(100 * state.share)}%
          </text>
        {/if}
      {/if}
    {/each}
    {#each drawing.current.nodes as { id, x, y, width, height } (id)}
      {const block = $derived(frame.fn.block(id as BlockId))}
      {const mark = $derived(
        frame.changes.blocks.get(block) ?? (worked.has(block) ? 'changed' : undefined),
      )}
      {const depth = $derived(block.attached && frame ? (loops?.depthOf(block) ?? 0) : 0)}
      {const hue = $derived(chains?.get(block.id)?.hue)}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
      <g
        class={[
          'block',
          mark,
          {
            absent: frame && !block.attached,
            selected: debug.selection !== undefined && id === centre,
          },
        ]}
        transform="translate({x - width / 2} {y - height / 2})"
        style:--depth="{Math.min(depth, 4) * 7}%"
        onclick={() => debug.select(blockKey(block.id))}
      >
        <rect {width} {height} rx="5" />
        {#if hue !== undefined}<path
            class="chain"
            style:stroke="var(--hue-{hue})"
            d="M4 5V{height - 5}"
          />{/if}
        <text class="name" x={width / 2} y="16">
          {mark ? `${MARK_SIGNS[mark]} ` : ''}{frame && nameOf(block.id)}
        </text>
        <text x={width / 2} y="30">{frame && captionOf(block)}</text>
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
