<!-- The scrubber. The canvas is painted only when it changes; what moves with the step floats above. -->
<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { showsFault } from '../../../src-core/session/findings.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import { grouped } from '../../ui/format.ts';
  import Icon from '../../ui/Icon.svelte';
  import Kind from '../../ui/Kind.svelte';
  import { currentPalette } from '../picture/theme.svelte.ts';
  import { drawTimeline, TIMELINE_HEIGHT } from './draw.ts';
  import { fitted, positionAt, stepAt, xOf, zoomed } from '../../state/viewport.ts';

  const { session, debug }: { session: OpenSession; debug: Debugger } = $props();
  const { timeline, index, lastStep } = $derived(debug.replay);
  const { suspects } = $derived(debug.playback.context);
  const PREVIEW_WIDTH = 380;

  let width = $state(0);
  let hovered: number | undefined = $state();

  const x = (position: number): number => xOf(debug.viewport, position, width);
  const stepUnder = (event: MouseEvent): number =>
    stepAt(debug.viewport, event.offsetX, width, lastStep);

  function paint(canvas: HTMLCanvasElement): void {
    const [palette, density] = [currentPalette(), devicePixelRatio.current ?? 1];
    canvas.width = width * density;
    canvas.height = TIMELINE_HEIGHT * density;
    const pen = canvas.getContext('2d');
    if (!pen || width === 0) return;
    const colour = (name: string): string => palette.colour(`var(${name})`);
    const { viewport: view, matches, history } = debug;
    const curve = index.curves[session.layout.curve];
    const { recording } = timeline;
    pen.scale(density, density);
    drawTimeline(pen, { recording, view, width, curve, matches, history: history?.steps, colour });
  }

  function onpointerdown(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    debug.send({ type: 'grab', to: stepUnder(event) });
  }

  function onpointermove(event: PointerEvent): void {
    const dragging = debug.playback.matches({ motion: 'dragging' });
    hovered = dragging ? undefined : stepUnder(event);
    if (dragging) debug.send({ type: 'drag', to: stepUnder(event) });
  }

  function onwheel({ deltaX, deltaY, offsetX, shiftKey }: WheelEvent): void {
    const view = debug.viewport;
    const span = view.end - view.start;
    debug.viewport =
      shiftKey || Math.abs(deltaX) > Math.abs(deltaY)
        ? fitted(view.start + ((deltaX || deltaY) / width) * span, span, lastStep)
        : zoomed(view, 2 ** (-deltaY / 240), positionAt(view, offsetX, width), lastStep);
  }
</script>

<div class="frame">
  <div
    id="timeline"
    class="timeline"
    role="slider"
    aria-label="Timeline"
    aria-valuemin={0}
    aria-valuemax={lastStep}
    aria-valuenow={debug.step}
    aria-valuetext="Step {debug.step}, {debug.frame.step.kind}, in {debug.frame.step.pass}"
    tabindex="0"
    style:height="{TIMELINE_HEIGHT}px"
    bind:clientWidth={width}
    {onpointerdown}
    {onpointermove}
    {onwheel}
    onlostpointercapture={() => debug.send({ type: 'release' })}
    onpointerleave={() => (hovered = undefined)}
  >
    <canvas {@attach paint}></canvas>
    {#if suspects}
      <div
        class="cleared good"
        style:left="0"
        style:width="{Math.max(0, x(suspects.good + 1))}px"
      ></div>
      <div class="cleared bad" style:left="{x(suspects.bad + 1)}px" style:right="0"></div>
    {/if}
    {#each session.bookmarks as mark (mark.id)}
      <div class="bookmark" style:left="{x(mark.step + 0.5)}px">
        <Icon name="bookmark" filled />
      </div>
    {/each}
    {#each session.results as result (result)}
      {#if result.step !== null}
        <div
          class={['bookmark', { blamed: showsFault(result) }]}
          style:left="{x(result.step + 0.5)}px"
        >
          <Icon name={showsFault(result) ? 'alert' : 'target'} />
        </div>
      {/if}
    {/each}
    {#if hovered !== undefined}<div
        class="cursor"
        style:translate="{x(hovered + 0.5)}px"
      ></div>{/if}
    <div class="playhead" style:translate="{Math.round(x(debug.step + 0.5))}px"></div>
  </div>
  {#if hovered !== undefined && hovered !== debug.step}
    {const left = $derived(
      Math.max(4, Math.min(width - PREVIEW_WIDTH - 4, x(hovered) - PREVIEW_WIDTH / 2)),
    )}
    <div class="preview" role="tooltip" style:left="{left}px" style:width="{PREVIEW_WIDTH}px">
      <p class="row">
        <Kind kind={timeline.kind(hovered)} />
        <span class="soft clip">
          step {grouped(hovered)} · {timeline.passAt(hovered)?.name ?? 'input'}
        </span>
      </p>
      <p>{debug.replay.summary(hovered)}</p>
    </div>
  {/if}
</div>

<style>
  .frame {
    position: relative;
    flex: none;
    border-bottom: 1px solid var(--rule);
  }
  .timeline {
    position: relative;
    overflow: hidden;
    outline: none;
    cursor: col-resize;
    touch-action: none;
    user-select: none;
  }
  .timeline > * {
    position: absolute;
    top: 0;
    height: 100%;
    pointer-events: none;
  }
  canvas {
    width: 100%;
  }
  .playhead {
    left: -1px;
    width: 2px;
    background: var(--ink);
    will-change: translate;
  }
  .playhead::after {
    position: absolute;
    bottom: 0;
    left: -5px;
    border: 6px solid transparent;
    border-bottom-color: var(--ink);
    content: '';
  }
  .timeline:focus-visible .playhead {
    --ink: var(--accent);
    box-shadow: 0 0 0 2px color-mix(in srgb, var(--accent) 30%, transparent);
  }
  .cursor {
    left: 0;
    border-left: 1px dashed var(--ink-soft);
  }
  .timeline > .bookmark {
    top: 58px;
    margin-left: -7.5px;
    color: var(--hue-3);
  }
  .timeline > .blamed {
    color: var(--removed);
  }
  .timeline > .cleared {
    top: 50px;
    height: 26px;
    --stripe: color-mix(in srgb, var(--tone) 35%, transparent);
    background: repeating-linear-gradient(var(--slant, 45deg), var(--stripe) 0 1px, #0000 1px 6px);
    box-shadow: inset 0 -2px var(--tone);
  }
  .cleared.bad {
    --slant: -45deg;
  }
  .preview {
    position: absolute;
    top: calc(100% + 4px);
    z-index: 5;
    padding: 7px 10px;
    border: 1px solid var(--rule-strong);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
    pointer-events: none;
  }
</style>
