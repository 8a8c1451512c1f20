<!-- The whole control-flow graph. It is laid out once for each pass, so blocks hold still while stepping. -->
<script lang="ts">
  import { placementState } from '../../../src-core/mir/placement-tables.ts';
  import type { BlockId } from '../../../src-core/model/block.ts';
  import { blockKey, subjectOfKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import CommandButton from '../../ui/CommandButton.svelte';
  import { counted } from '../../ui/format.ts';
  import { remembered } from '../../ui/remembered.ts';
  import type { Picture } from '../picture/picture.ts';
  import { afar, nearest, silhouetteOf } from './afar.ts';
  import { LEAST_READABLE } from './camera.ts';
  import { closeUp, groundOf } from './close-up.ts';
  import Diagram from './Diagram.svelte';
  import type { Box, DrawnNode, Point } from './layout/drawing.ts';
  import Placement from './Placement.svelte';
  import { focusOf, marksOf, nodeShowing } from './scene.ts';
  import { Finder } from './surroundings.ts';

  const { debug }: { debug: Debugger } = $props();
  const { replay, frame, selection, folding } = $derived(debug);
  const { fn } = $derived(frame);
  const drawing = $derived(folding.drawingAt(frame));
  const marks = $derived(marksOf(frame, drawing));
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
  const blockCount = $derived.by(() => (void edgeStep, fn.blocks().length));
  const finder = $derived(new Finder(drawing));

  let diagram: Diagram | undefined = $state();
  $effect(() => {
    if (selection !== undefined) void diagram?.show(() => selected);
  });
  $effect(() => {
    void folding.headers;
    const header = folding.takeLatest();
    if (header !== undefined) void diagram?.show(() => drawing.nodeOf.get(header));
  });

  function fold(header: number): void {
    diagram?.holding(
      () => drawing.nodeOf.get(header),
      () => folding.toggle(header),
    );
  }

  function pick({ id, isFolded }: DrawnNode): void {
    if (isFolded) fold(id);
    else debug.select(blockKey(id as BlockId));
  }

  // Most steps look at the same part as the one before, and change no edge.
  const surroundingsOf = $derived.by(() => {
    void [edgeStep, finder];
    return remembered((part: Box) => finder.surroundings(part, fn));
  });
  const [ground, silhouette] = [remembered(groundOf), remembered(silhouetteOf)];
  const zoomTo = (point: Point): void => void diagram?.show(() => nearest(drawing.nodes, point));

  function pictureOf(part: Box, scale: number): Picture {
    const graph = { frame, replay, flow, placement, marks, topic, selected };
    const around = surroundingsOf(part);
    if (scale < LEAST_READABLE)
      return afar(graph, around, silhouette(around, scale), scale, zoomTo);
    return closeUp(graph, around.nodes, ground(around, drawing, fn, flow, selected, fold), pick);
  }
</script>

<Diagram
  bind:this={diagram}
  label="Control-flow graph"
  {drawing}
  focus={focusOf(frame, replay, drawing)}
  {marked}
  {pictureOf}
>
  {#snippet tools()}
    <span class="soft clip grow">
      {counted(blockCount, 'block')}, {counted(flow?.loops.loops.length ?? 0, 'loop')}
    </span>
    <CommandButton command="graph.foldAll" text={folding.headers.length > 0 ? 'unfold' : 'fold'} />
  {/snippet}
</Diagram>
{#if placement}<Placement {debug} {placement} />{/if}
