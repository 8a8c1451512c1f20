<!-- The whole control-flow graph. It is laid out once for each pass, so blocks hold still while stepping. -->
<script lang="ts">
  import { placementState } from '../../../src-core/mir/placement-tables.ts';
  import type { BlockId } from '../../../src-core/model/block.ts';
  import { blockKey, subjectOfKey } from '../../replay/subjects.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import CommandButton from '../../ui/CommandButton.svelte';
  import { counted } from '../../ui/format.ts';
  import Afar from './Afar.svelte';
  import Blocks from './Blocks.svelte';
  import Diagram from './Diagram.svelte';
  import Edges from './Edges.svelte';
  import { overlaps, type DrawnNode } from './layout/drawing.ts';
  import Placement from './Placement.svelte';
  import { focusOf, marksOf, nodeShowing, presentEdges } from './scene.ts';

  const { debug }: { debug: Debugger } = $props();
  const app = useApp();
  const { replay, frame, selection, folding } = $derived(debug);
  const { fn } = $derived(frame);
  const drawing = $derived(folding.drawingAt(frame));
  const marks = $derived(marksOf(frame, drawing));
  /** Of a step that changed no block, such as an assignment. */
  const topic = $derived.by(() => {
    const subject = marks.size === 0 ? frame.step.subjects.at(0) : undefined;
    return subject && nodeShowing(subject, frame.fn, drawing);
  });
  const marked = $derived(topic ? [topic] : [...marks.keys()]);
  const placement = $derived(placementState(frame.fn));
  const selected = $derived(
    selection === undefined ? undefined : nodeShowing(subjectOfKey(selection), frame.fn, drawing),
  );

  const { flow } = $derived(debug.annotations);
  const edgeStep = $derived(replay.index.edgeSteps[debug.step]);
  const { edges, blockCount } = $derived.by(() => {
    void edgeStep;
    return { edges: presentEdges(drawing, fn), blockCount: fn.blocks().length };
  });

  let diagram: Diagram | undefined = $state();
  $effect(() => {
    if (selection !== undefined) void diagram?.show(() => selected);
  });
  $effect(() => {
    void folding.headers;
    const header = folding.takeLatest();
    if (header !== undefined) void diagram?.show(() => drawing.nodeOf.get(header));
  });

  function pick({ id, isFolded }: DrawnNode): void {
    if (isFolded) folding.toggle(id);
    else debug.select(blockKey(id as BlockId));
  }
</script>

<Diagram
  bind:this={diagram}
  label="Control-flow graph"
  {drawing}
  focus={focusOf(frame, replay, drawing)}
  {marked}
>
  {#snippet tools()}
    <span class="soft clip grow">
      {counted(blockCount, 'block')}, {counted(flow?.loops.loops.length ?? 0, 'loop')}
    </span>
    <CommandButton command="graph.foldAll" text={folding.headers.length > 0 ? 'unfold' : 'fold'} />
  {/snippet}
  {#snippet children(part)}
    {#if part}
      {#each drawing.loops.filter((loop) => overlaps(loop, part)) as loop (loop)}
        {const { id, x, y, width, height, size } = $derived(loop)}
        <rect class="loop" {x} {y} {width} {height} rx="8" />
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
        <text class="fold" x={x + 48} y={y + 14} onclick={() => folding.toggle(id)}>
          ▾ {counted(size, 'block')}<title>Fold this loop</title>
        </text>
      {/each}
      <Edges {drawing} {edges} {part} {fn} {flow} {selected} />
      <Blocks
        {debug}
        {drawing}
        {part}
        {flow}
        {placement}
        {marks}
        {topic}
        {selected}
        onpick={pick}
      />
    {/if}
    {#if !app.exportsChart}
      <Afar
        isShown={!part}
        {drawing}
        {edges}
        {marked}
        {selected}
        onpick={(node) => void diagram?.show(() => node)}
      />
    {/if}
  {/snippet}
</Diagram>
{#if placement}<Placement {debug} {placement} />{/if}

<style>
  .loop {
    fill: color-mix(in srgb, var(--hue-0) 7%, transparent);
    stroke: color-mix(in srgb, var(--hue-0) 45%, var(--paper));
  }
  .fold {
    fill: var(--accent);
    font: 10.5px var(--sans);
    cursor: pointer;
  }
</style>
