<!-- A surface on which a drawing is scrolled, dragged and zoomed. Only what is on screen is painted. -->
<script lang="ts">
  import { tick, untrack, type Snippet } from 'svelte';
  import { svgOf } from '../../exports/svg.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import IconButton from '../../ui/IconButton.svelte';
  import Canvas from '../picture/Canvas.svelte';
  import { currentPalette } from '../picture/theme.svelte.ts';
  import { targetAt, type Picture } from '../picture/picture.ts';
  import * as cameras from './camera.ts';
  import { overlaps, type Box, type Drawing, type Point } from './layout/drawing.ts';
  import Minimap from './Minimap.svelte';

  interface Props {
    label: string;
    drawing: Drawing;
    /** Brought into view whenever it changes. */
    focus: Box;
    /** What the minimap picks out. */
    marked?: readonly Box[];
    /** The start of the bar. */
    tools: Snippet;
    /** Of a part of the drawing, as it looks at a scale. */
    pictureOf: (part: Box, scale: number) => Picture;
  }

  const { label, drawing, focus, marked = [], tools, pictureOf }: Props = $props();
  const app = useApp();
  const [ZOOM_STEP, WHEEL_PIXELS_A_STEP, LEAST_DRAG, MINIMAP_FROM] = [1.25, 100, 4, 24];
  let [width, height] = $state([0, 0]);
  const room = $derived({ width: Math.max(1, width), height: Math.max(1, height) });
  /** The scale that the user has asked for. */
  let chosenScale: number | undefined;
  const scaleOr = (least = 0): number =>
    chosenScale && chosenScale >= least ? chosenScale : cameras.naturalScale(drawing, room);
  /** Where the user has gone. It holds until there is another focus, whatever the size of the pane. */
  let moved: cameras.Camera | undefined = $derived((void focus, undefined));
  const camera = $derived(
    moved ? cameras.within(moved, drawing, room) : cameras.framing(focus, drawing, room, scaleOr()),
  );
  const { left, top, scale } = $derived(camera);
  /** A drawing that is narrower than the room is in its middle. */
  const indent = $derived(Math.max(0, Math.floor((width - drawing.width * scale) / 2)));
  const part = $derived(cameras.seen({ left: left - indent, top, scale }, room));
  const picture = $derived(pictureOf(part, scale));
  let mouse: Point | undefined = $state.raw();
  const pointed = $derived(mouse && targetAt(picture, pointOf(mouse)));
  /** Where the mouse went down on the drawing, and where the camera was. */
  let grip: (Point & cameras.Camera) | undefined;

  $effect(() =>
    app.offerChart(() => {
      const whole = { x: 0, y: 0, width: drawing.width, height: drawing.height };
      return svgOf(pictureOf(whole, 1).shapes, whole, currentPalette());
    }),
  );

  /** Brings a box into view, large enough to read, once the drawing has caught up. */
  export async function show(boxOf: () => Box | undefined): Promise<void> {
    await tick();
    const box = untrack(boxOf);
    const isReadable = scale >= cameras.LEAST_READABLE;
    if (!box || (isReadable && cameras.contains(part, box))) return;
    moved =
      isReadable && overlaps(part, box)
        ? cameras.nudged(camera, box, room)
        : cameras.framing(box, drawing, room, (chosenScale = scaleOr(cameras.LEAST_READABLE)));
  }

  /** Changes the drawing, and keeps a box where it is on screen, as far as the edges allow. */
  export function holding(boxOf: () => Box | undefined, change: () => void): void {
    const [before, from, zoom] = [boxOf(), part, scale];
    change();
    const after = boxOf();
    // The new focus must be taken in first, or it would undo the move.
    void camera;
    if (!before || !after) return;
    const [x, y] = [from.x + after.x - before.x, from.y + after.y - before.y];
    moved = { left: x * zoom, top: y * zoom, scale: zoom };
  }

  /** Of an event on the extent, which is scrolled. */
  function onScreen({ offsetX, offsetY }: MouseEvent): Point {
    return { x: offsetX - left, y: offsetY - top };
  }

  function pointOf({ x, y }: Point): Point {
    return { x: part.x + x / scale, y: part.y + y / scale };
  }

  function onclick(event: MouseEvent): void {
    const point = pointOf(onScreen(event));
    targetAt(picture, point)?.pick(point);
  }

  function zoom(factor: number, fixed: Point = { x: width / 2, y: height / 2 }): void {
    moved = cameras.zoomed(camera, factor, fixed, drawing, room);
    chosenScale = camera.scale;
  }

  function toggleWhole(): void {
    if (scale > cameras.wholeScale(drawing, room)) return zoom(0);
    chosenScale = undefined;
    moved = cameras.framing(focus, drawing, room, scaleOr());
  }

  /** Scrolling lays the page out, so it waits until every view has been written. */
  function follow(surface: HTMLElement): void {
    void [left, top, scale];
    queueMicrotask(() => isAway(surface) && surface.scrollTo(left, top));
  }

  function isAway({ scrollLeft, scrollTop }: Element): boolean {
    return Math.abs(scrollLeft - left) > 1 || Math.abs(scrollTop - top) > 1;
  }

  function onscroll({ currentTarget: surface }: { currentTarget: Element }): void {
    if (!isAway(surface)) return;
    moved = { left: surface.scrollLeft, top: surface.scrollTop, scale };
  }

  function onwheel(event: WheelEvent & { currentTarget: Element }): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const corner = event.currentTarget.getBoundingClientRect();
    const pointer = { x: event.clientX - corner.x, y: event.clientY - corner.y };
    zoom(ZOOM_STEP ** (-event.deltaY / WHEEL_PIXELS_A_STEP), pointer);
  }

  /** Once the surface has captured the pointer, the drag ends in no click on a node. */
  function onpointermove(event: PointerEvent & { currentTarget: Element }): void {
    const { currentTarget: surface, pointerId } = event;
    if (!grip || event.buttons !== 1 || event.pointerType !== 'mouse') return;
    // From the start of the drag, since each scroll is rounded to the screen's pixels.
    const [across, down] = [event.x - grip.x, event.y - grip.y];
    if (!surface.hasPointerCapture(pointerId) && Math.hypot(across, down) < LEAST_DRAG) return;
    surface.setPointerCapture(pointerId);
    surface.scrollTo(grip.left - across, grip.top - down);
  }
</script>

<div class="bar">
  {@render tools()}
  <div class="row tight">
    <IconButton label="Shrink the drawing" icon="minus" onclick={() => zoom(1 / ZOOM_STEP)} />
    <IconButton label="Enlarge the drawing" icon="plus" onclick={() => zoom(ZOOM_STEP)} />
    <IconButton label="Show the whole drawing, or go back" icon="fit" onclick={toggleWhole} />
  </div>
</div>
<div class="grow split">
  <div class="sheet">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div
      class="body"
      role="group"
      aria-label={label}
      tabindex="0"
      bind:clientWidth={width}
      bind:clientHeight={height}
      {@attach follow}
      {onscroll}
      {onwheel}
      onpointerup={() => (grip = undefined)}
      {onpointermove}
    >
      <Canvas shapes={picture.shapes} {width} {height} corner={part} {scale}>
        {picture.description}
      </Canvas>
      <!-- Whatever can be clicked here has a command or a control as well. -->
      <div
        class="extent"
        role="presentation"
        title={pointed?.title}
        style:cursor={pointed && (pointed.cursor ?? 'pointer')}
        style:width="{Math.floor(drawing.width * scale)}px"
        style:height="{Math.floor(drawing.height * scale)}px"
        onpointerdown={({ x, y }) => (grip = { x, y, ...camera })}
        {onclick}
        onmousemove={(event) => (mouse = onScreen(event))}
        onmouseleave={() => (mouse = undefined)}
      ></div>
    </div>
  </div>
  {#if drawing.nodeOf.size >= MINIMAP_FROM}
    <Minimap
      {drawing}
      {marked}
      seen={cameras.seen(camera, room)}
      onpoint={(point) => (moved = cameras.centredOn(point, scale, drawing, room))}
    />
  {/if}
</div>

<style>
  .bar {
    background: var(--paper);
  }
  .tight {
    gap: 0;
  }
  .split {
    display: flex;
    min-height: 0;
  }
  .body {
    contain: size;
    overflow: scroll;
  }
  .extent {
    min-width: 100%;
    min-height: 100%;
    user-select: none;
  }
</style>
