<!--
  The function at the current step, with that step's changes marked. A step can replace every line, and
  an element for each token took two fifths of that frame. So the lines are painted on a canvas, and
  over it lies their plain text, unseen, for selecting, copying and screen readers.
-->
<script lang="ts">
  import { untrack } from 'svelte';
  import { Instr } from '../../../src-core/model/instr.ts';
  import type { Frame } from '../../replay/replay.ts';
  import type { Row } from '../../replay/rows.ts';
  import { topicOf } from '../../replay/spotlight.ts';
  import type { SubjectKey } from '../../replay/subjects.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import CommandButton from '../../ui/CommandButton.svelte';
  import { Recycler } from '../../ui/recycler.ts';
  import { isAwayFrom, ROW_HEIGHT, scrollingTo, visibleRange } from '../../ui/scrolling.ts';
  import { contentHeight } from '../../state/anchor.ts';
  import { HeldRows } from './held-rows.svelte.ts';
  import { LineCache } from './line-cache.ts';
  import { captionOf, type Line } from './lines.ts';
  import { listingShapes, marginFor } from './picture.ts';
  import Search from './Search.svelte';
  import { plainText, Typesetter, widthOfLine, type Word } from './typesetting.ts';
  import Tooltip from '../code/Tooltip.svelte';
  import type { Box } from '../graph/layout/drawing.ts';
  import Canvas from '../picture/Canvas.svelte';
  import { currentPalette } from '../picture/theme.svelte.ts';

  const { session, debug }: { session: OpenSession; debug: Debugger } = $props();
  const app = useApp();
  const [WIDTH_STEP, REST_MILLISECONDS, LEAST_DRAG] = [120, 150, 4];
  const [EXPLAINED, LINKED] = [
    ['opcode', 'register', 'variable', 'block'],
    ['register', 'block'],
  ];
  const { layout } = $derived(session);
  const { speller } = $derived(debug.replay);

  /** A step takes the tooltip away, until the mouse moves again. */
  let mouse: MouseEvent | undefined = $derived(debug.frame && undefined);
  /** Nobody sees the plain text, so it is laid out only once the steps pause or the mouse moves. */
  let restedOn: Frame | undefined = $state.raw();
  $effect(() => {
    const { frame } = debug;
    const timer = setTimeout(() => (restedOn = frame), REST_MILLISECONDS);
    return () => clearTimeout(timer);
  });
  const [first, end] = $derived(visibleRange(debug.scroll, debug.rows.length));
  const rows = $derived(debug.rows.slice(first, end));
  const { values, variable, flow, inhabited } = $derived(debug.annotations);
  const { showsImplicit, showsVariables } = $derived(layout);
  const dress = $derived({ showsImplicit, showsVariables, values, variable, flow });
  const cache = $derived(
    new LineCache(speller, { showsImplicit, showsVariables, values, variable }),
  );
  const lines = $derived(rows.map((row) => cache.lineOf(row, debug.frame, flow)));
  const held = new HeldRows();
  const [textFirst, textEnd] = $derived(held.around([first, end]));
  const textRows = $derived(debug.rows.slice(textFirst, textEnd));
  const textLines = $derived(
    textRows.map(
      (row, at) => lines[textFirst + at - first] ?? cache.lineOf(row, debug.frame, flow),
    ),
  );
  const recycler = new Recycler<Row>();
  const keys = $derived(recycler.keysOf(textRows));
  $effect.pre(() => {
    void [debug.frame, debug.rows];
    untrack(() => held.drop());
  });
  const margin = $derived(marginFor(lines));
  let [left, width] = $state([0, 0]);
  let body: HTMLElement | undefined = $state();
  const top = $derived(debug.scroll.top);
  const kin = $derived(debug.history?.kin);
  const caption = $derived(captionOf(debug.frame.fn, speller));

  const typesetter = $derived(
    new Typesetter({ selection: debug.selection, kin }, currentPalette()),
  );
  const topic = $derived(topicOf(debug.frame));
  const words = $derived(lines.map((line) => typesetter.wordsOf(line, topic)));
  const widest = $derived(
    Math.max(0, ...lines.map((line, at) => widthOfLine(line, words[at], currentPalette()))),
  );
  /** Rounded up, since each change lays every line out again. */
  const textWidth = $derived(Math.ceil(widest / WIDTH_STEP + 0.1) * WIDTH_STEP);
  const shapes = $derived.by(() => {
    const homes = rows.map((row) => row instanceof Instr && inhabited.has(row));
    const { selection } = debug;
    const sheet = { lines, words, homes, margin, left, right: left + width, selection, kin };
    return listingShapes(sheet, currentPalette());
  });
  const hovered = $derived.by(() => mouse && under(mouse));
  const isOf = (kinds: readonly string[]): boolean =>
    kinds.includes(hovered?.word?.classes[0] ?? '');

  /** The box is in the window's coordinates. */
  function under({
    clientX,
    clientY,
  }: MouseEvent): { subject: SubjectKey; word?: Word; box: Box } | undefined {
    const corner = body?.getBoundingClientRect() ?? { x: 0, y: 0 };
    const [x, y] = [corner.x - left + margin, corner.y - top + first * ROW_HEIGHT];
    const at = Math.floor((clientY - y) / ROW_HEIGHT);
    if (at < 0 || at >= lines.length) return undefined;
    const word = words[at].find(
      (each) => each.x <= clientX - x && clientX - x < each.x + each.width,
    );
    const box = {
      x: x + (word?.x ?? 0),
      y: y + at * ROW_HEIGHT,
      width: word?.width ?? 0,
      height: ROW_HEIGHT,
    };
    return { subject: word?.subject ?? lines[at].subject, word, box };
  }

  /** What is painted beside a line, in words. */
  function remarksOn({ mark, slot }: Line, row: Row): string | undefined {
    const home = row instanceof Instr && inhabited.has(row) && `${variable?.name} is live`;
    return [mark, slot, home].filter(Boolean).join(', ') || undefined;
  }

  /** Where the mouse went down. A drag selects text, and leaves the selected line alone. */
  let pressed: MouseEvent | undefined;
  function onclick(event: MouseEvent): void {
    const { x, y } = pressed ?? event;
    if (Math.hypot(event.x - x, event.y - y) < LEAST_DRAG || getSelection()?.isCollapsed)
      debug.select(under(event)?.subject);
  }

  function onscroll({ currentTarget }: { currentTarget: Element }): void {
    mouse = undefined;
    left = currentTarget.scrollLeft;
    if (isAwayFrom(currentTarget, top))
      debug.scroll = { ...debug.scroll, top: currentTarget.scrollTop };
    held.extend([first, end]);
  }
</script>

<svelte:document onselectionchange={() => held.notice(body, [first, end])} />

<section class="pane" aria-label="Listing">
  <div class="bar">
    {#if app.searching}
      <Search {debug} {dress} />
    {:else}
      <h2 class="grow">Listing</h2>
      <CommandButton command="listing.variables" text="variables" pressed={showsVariables} />
      <CommandButton command="listing.implicit" text="implicit" pressed={layout.showsImplicit} />
      <CommandButton command="listing.debug" text="debug" pressed={layout.showsDebug} />
      <CommandButton command="diff.pass" icon="diff" />
      <CommandButton command="listing.search" icon="search" />
    {/if}
  </div>
  <p class="caption soft clip" title={caption}>{caption}</p>
  <div class="sheet">
    <!-- The window's keys move the selection, and the tooltip only repeats what History shows. -->
    <!-- svelte-ignore a11y_click_events_have_key_events -->
    <div
      class="body mono"
      role="listbox"
      aria-label="Instructions"
      tabindex="0"
      {@attach scrollingTo(top)}
      bind:clientHeight={null, (height) => debug.resize(height ?? 0)}
      bind:clientWidth={width}
      bind:this={body}
      {onscroll}
      onmousedown={(event) => (pressed = event)}
      {onclick}
      onmousemove={(event) => ([mouse, restedOn] = [event, debug.frame])}
      onmouseleave={() => (mouse = undefined)}
    >
      <Canvas
        {shapes}
        {width}
        height={debug.scroll.height}
        corner={{ x: left, y: top - first * ROW_HEIGHT }}
        aria-hidden="true"
      />
      <div
        class="extent"
        style:height="{contentHeight(debug.rows.length)}px"
        style:width="{margin + textWidth}px"
      >
        <div
          class={['lines', { stepping: restedOn !== debug.frame }]}
          style:top="{textFirst * ROW_HEIGHT}px"
          style:text-indent="{margin}px"
          style:cursor={isOf(LINKED) ? 'pointer' : undefined}
        >
          {#each textLines as line, index (keys[index])}
            <!-- svelte-ignore a11y_role_supports_aria_props -->
            <div
              class="line"
              role="option"
              aria-selected={line.subject === debug.selection}
              aria-description={remarksOn(line, textRows[index])}
            >
              <span>{plainText(line)}</span>
            </div>
          {/each}
        </div>
      </div>
    </div>
  </div>
  {#if hovered && isOf(EXPLAINED)}<Tooltip
      {debug}
      subject={hovered.subject}
      {...hovered.box}
    />{/if}
</section>

<style>
  /* As tall as the heading of the live ranges, so that their rows line up. */
  .caption {
    flex: none;
    height: 36px;
    padding: 0 10px;
    border-bottom: 1px solid var(--rule);
    font-size: 11.5px;
    line-height: 36px;
  }
  .body {
    contain: size;
    overflow: scroll;
    overflow-anchor: none;
  }
  .extent {
    position: relative;
    min-width: 100%;
    min-height: 100%;
    overflow: clip;
  }
  .lines {
    position: absolute;
    width: 100%;
    color: transparent;
    text-rendering: optimizeSpeed;
  }
  .line {
    height: 18px;
    line-height: 18px;
    white-space: pre;
  }
  .line:hover {
    background: color-mix(in srgb, var(--ink) 4%, transparent);
  }
  .stepping span {
    display: none;
  }
  span::selection {
    color: transparent;
    background: color-mix(in srgb, var(--accent) 30%, transparent);
  }
</style>
