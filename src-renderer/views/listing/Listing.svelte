<!-- The function at the current step, with that step's changes marked. -->
<script lang="ts">
  import { Instr } from '../../../src-core/model/instr.ts';
  import type { Row } from '../../replay/rows.ts';
  import { topicOf } from '../../replay/spotlight.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import CommandButton from '../../ui/CommandButton.svelte';
  import { Recycler } from '../../ui/recycler.ts';
  import {
    isAwayFrom,
    ROW_HEIGHT,
    scrollingTo,
    trackSideways,
    visibleRange,
  } from '../../ui/scrolling.ts';
  import { contentHeight } from '../../state/anchor.ts';
  import { LineCache } from './line-cache.ts';
  import { captionOf, lengthOf, MARK_SIGNS } from './lines.ts';
  import { paintTokens } from '../code/paint-tokens.ts';
  import Search from './Search.svelte';
  import Tooltip, { subjectUnder } from '../code/Tooltip.svelte';

  const { session, debug }: { session: OpenSession; debug: Debugger } = $props();
  const app = useApp();
  const [SIGN_AND_MARGINS, WIDTH_STEP] = [6, 16];
  const { layout } = $derived(session);
  const { speller } = $derived(debug.replay);

  /** A step takes the tooltip away, until the mouse moves again. */
  let hovered: Element | undefined = $derived(debug.frame && undefined);
  const [first, end] = $derived(visibleRange(debug.scroll, debug.rows.length));
  const rows = $derived(debug.rows.slice(first, end));
  const recycler = new Recycler<Row>();
  const keys = $derived(recycler.keysOf(rows));
  const { values, variable, flow, inhabited } = $derived(debug.annotations);
  const { showsImplicit, showsVariables } = $derived(layout);
  const dress = $derived({ showsImplicit, showsVariables, values, variable, flow });
  const cache = $derived(
    new LineCache(speller, { showsImplicit, showsVariables, values, variable }),
  );
  const lines = $derived(rows.map((row) => cache.lineOf(row, debug.frame, flow)));
  const gutter = $derived(Math.max(0, ...lines.map(({ slot }) => slot.length)));
  const longest = $derived(Math.max(0, ...lines.map(lengthOf)));
  /** In characters, and rounded up, since each change lays every line out again. */
  const width = $derived(
    Math.ceil((gutter + longest + SIGN_AND_MARGINS) / WIDTH_STEP) * WIDTH_STEP,
  );
  const top = $derived(debug.scroll.top);
  const kin = $derived(debug.history?.kin);
  const topic = $derived(topicOf(debug.frame));
  const caption = $derived(captionOf(debug.frame.fn, speller));

  const isHome = (row: Row): boolean => row instanceof Instr && inhabited.has(row);

  function onscroll({ currentTarget }: { currentTarget: Element }): void {
    hovered = undefined;
    if (isAwayFrom(currentTarget, top))
      debug.scroll = { ...debug.scroll, top: currentTarget.scrollTop };
  }
</script>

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
  <!-- The window's keys move the selection, and the tooltip only repeats what History shows. -->
  <!-- svelte-ignore a11y_click_events_have_key_events -->
  <div
    class="body mono"
    role="listbox"
    aria-label="Instructions"
    tabindex="0"
    {@attach scrollingTo(top)}
    {@attach trackSideways}
    bind:clientHeight={null, (height) => debug.resize(height ?? 0)}
    {onscroll}
    onclick={({ target }) => debug.select(subjectUnder(target))}
    onmousemove={({ target }) => (hovered = target instanceof Element ? target : undefined)}
    onmouseleave={() => (hovered = undefined)}
  >
    <div
      class="lines"
      style:height="{contentHeight(debug.rows.length)}px"
      style:padding-top="{first * ROW_HEIGHT}px"
      style:width="{width}ch"
    >
      {#each lines as line, index (keys[index])}
        <div
          class={[
            'line',
            line.mark,
            {
              header: line.isHeader,
              kin: kin?.has(line.subject),
              home: inhabited.size > 0 && isHome(rows[index]),
            },
          ]}
          role="option"
          aria-selected={line.subject === debug.selection}
          data-subject={line.subject}
        >
          <span class="slot">{line.slot.padStart(gutter)}</span><span class="sign">
            {line.mark ? MARK_SIGNS[line.mark] : ' '}
          </span><span
            class="tokens"
            {@attach paintTokens(line.tokens, {
              formerly: line.formerly,
              topic,
              selection: debug.selection,
              kin,
            })}
          ></span>{#if line.was}<span class="was">was {line.was}</span>{/if}{#if line.badge}<span
              class={['line-badge', line.role]}
            >
              {line.badge}
            </span>{/if}
        </div>
      {/each}
    </div>
  </div>
  {#if hovered}<Tooltip {debug} anchor={hovered} />{/if}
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
    contain: strict;
    overflow: scroll;
    overflow-anchor: none;
  }
  .lines {
    min-width: 100%;
  }
  .line {
    display: flow-root;
    height: 18px;
    line-height: 18px;
    white-space: pre;
  }
  .home .tokens {
    margin-left: -7px;
    padding-left: 4px;
    border-left: 3px solid var(--code-variable);
  }
  .line:hover {
    background: var(--panel);
  }
  .slot,
  .sign {
    color: var(--ink-soft);
    user-select: none;
  }
  .slot {
    padding-left: 6px;
    font-size: 11px;
  }
  .sign {
    margin: 0 2ch 0 1ch;
    color: var(--tone);
    font-weight: 700;
  }
  .was {
    margin-left: 2ch;
    color: var(--ink-soft);
    font-size: 11px;
  }
  .header {
    box-shadow: inset 0 1px var(--rule);
    font-weight: 600;
  }
  .header .sign {
    margin-right: 0.5ch;
  }
  .line.added,
  .line.moved {
    --tone: var(--added);
    background: var(--added-wash);
  }
  .line.removed {
    --tone: var(--removed);
    background: var(--removed-wash);
  }
  .removed .tokens {
    text-decoration: line-through var(--removed);
  }
  .line.changed {
    --tone: var(--changed);
    background: var(--changed-wash);
  }
  .line.kin {
    box-shadow: inset 3px 0 var(--accent);
  }
  .line.kin:not(.added, .moved, .removed, .changed) {
    background: var(--accent-wash);
  }
  .line[aria-selected='true'] {
    outline: 1px solid var(--accent);
    outline-offset: -1px;
  }
</style>
