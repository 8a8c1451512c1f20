<!-- Paints a laid-out chart of live ranges, which can be pointed at and clicked. -->
<script lang="ts">
  import { frameObjectName } from '../../../src-core/mir/printer/spelling.ts';
  import { svgOf } from '../../exports/svg.ts';
  import type { SubjectKey } from '../../replay/subjects.ts';
  import { scrolledTo } from '../../state/anchor.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { ROW_HEIGHT } from '../../ui/scrolling.ts';
  import Tooltip from '../code/Tooltip.svelte';
  import { overlaps, type Box } from '../graph/layout/drawing.ts';
  import Canvas from '../picture/Canvas.svelte';
  import { currentPalette } from '../picture/theme.svelte.ts';
  import type { Chart } from './chart.ts';
  import type { Columns } from './columns.ts';
  import { figuresOf } from './figures.ts';
  import { boxesOf, intervalShapes } from './intervals.ts';
  import { HEADING, headingShapes, laneShapes } from './picture.ts';
  import { Slides } from './slides.svelte.ts';

  interface Props {
    debug: Debugger;
    chart: Chart;
    columns: Columns;
    /** The width on screen. */
    room: number;
    laneNames: readonly string[];
  }

  const { debug, chart, columns, room, laneNames }: Props = $props();
  const app = useApp();
  const { speller } = $derived(debug.replay);
  const { pitch, width } = $derived(columns);
  let left = $state(0);
  const height = $derived(HEADING + debug.scroll.height);
  const view = $derived({ x: 0, y: (debug.scroll.top % ROW_HEIGHT) - HEADING, width, height });
  const figures = $derived(figuresOf(chart, columns, speller, debug.annotations.values));
  const slides = new Slides();
  $effect.pre(() => slides.follow(figures));

  const slotNames = $derived([
    ...chart.slots.map(({ index }) => frameObjectName(speller, index).replace('%stack.', '')),
    ...(chart.hiddenSlots > 0 ? [`+${chart.hiddenSlots}`] : []),
  ]);
  const shapes = $derived([
    ...laneShapes(chart, columns, view),
    ...intervalShapes(
      figures.map((figure) => slides.placed(figure)),
      pitch,
      debug.selection,
    ),
    ...headingShapes(chart, columns, view, laneNames, slotNames),
  ]);
  $effect(() => app.offerChart(() => svgOf(shapes, view, currentPalette())));

  /** A step takes the tooltip away, until the mouse moves again. */
  let hovered: ReturnType<typeof under> = $derived((void figures, undefined));

  /** The box is in the window's coordinates. */
  function under({
    offsetX,
    offsetY,
    clientX,
    clientY,
  }: MouseEvent): { subject: SubjectKey; box: Box } | undefined {
    const point = { x: offsetX, y: view.y + offsetY, width: 0, height: 0 };
    for (const figure of offsetY < HEADING ? [] : figures) {
      const box = boxesOf(figure, pitch).find((each) => overlaps(each, point));
      if (!box || figure.subject === undefined) continue;
      const corner = { x: box.x + clientX - point.x, y: box.y + clientY - point.y };
      return {
        subject: figure.subject,
        box: { ...box, x: Math.round(corner.x), y: Math.round(corner.y) },
      };
    }
    return undefined;
  }

  function onwheel({ deltaY, shiftKey }: WheelEvent): void {
    if (shiftKey) return;
    debug.scroll = scrolledTo(debug.scroll, debug.scroll.top + deltaY, debug.rows.length);
  }
</script>

<div class="sheet">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="body"
    role="group"
    aria-label="Live ranges"
    tabindex="0"
    {onwheel}
    onscroll={({ currentTarget }) => (left = currentTarget.scrollLeft)}
  >
    <Canvas {shapes} width={room} {height} corner={{ x: left, y: view.y }}>
      {figures.map(({ description }) => description).join('; ')}
    </Canvas>
    <!-- Whatever can be clicked here can be selected in the listing by keyboard. -->
    <div
      class="extent"
      role="presentation"
      style:width="{width}px"
      style:cursor={hovered && 'pointer'}
      onclick={(event) => debug.select(under(event)?.subject)}
      onmousemove={(event) => (hovered = under(event))}
      onmouseleave={() => (hovered = undefined)}
    ></div>
  </div>
</div>
{#if hovered}<Tooltip {debug} subject={hovered.subject} {...hovered.box} />{/if}

<style>
  .sheet {
    position: absolute;
    inset: 0 0 46px;
  }
  .body {
    contain: size;
    overflow: auto hidden;
  }
  .extent {
    height: 100%;
    user-select: none;
  }
</style>
