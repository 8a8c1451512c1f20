<!-- Live ranges beside the rows of the listing: the unassigned, a lane per register, the stack. -->
<script lang="ts">
  import { LIVE_INTERVALS, originalOf } from '../../../src-core/analysis/intervals/tables.ts';
  import { frameObjectName } from '../../../src-core/mir/printer/spelling.ts';
  import { regKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { ROW_HEIGHT, scrolledTo, visibleRange } from '../listing/anchor.ts';
  import Tooltip, { subjectUnder } from '../listing/Tooltip.svelte';
  import { layOutChart } from './chart.ts';
  import Interval from './Interval.svelte';
  import { registerLanes } from './lanes.ts';
  import NoRanges from './NoRanges.svelte';
  import Queue from './Queue.svelte';

  const { debug }: { debug: Debugger } = $props();
  const [HEADING, PRESSURE, GAP, HUES, STACK_LANES] = [36, 30, 7, 7, 2];
  const { index, target, speller } = $derived(debug.replay);
  const lanes = $derived(registerLanes(index.assignedRegisters, target?.registers));

  let room = $state(0);
  let hovered: Element | undefined = $state.raw();
  const usable = $derived(room - PRESSURE - 3 * GAP);
  const waitingLanes = $derived(
    Math.max(5, Math.min(10, Math.floor(usable / 34) - lanes.names.length - STACK_LANES)),
  );
  const pitch = $derived(
    Math.max(
      15,
      Math.min(44, Math.floor(usable / (waitingLanes + lanes.names.length + STACK_LANES))),
    ),
  );
  const waitingX = PRESSURE + GAP;
  const registersX = $derived(waitingX + waitingLanes * pitch + GAP);
  const stackX = $derived(registersX + lanes.names.length * pitch + GAP);

  const [first, end] = $derived(visibleRange(debug.scroll, debug.rows.length));
  const hasRanges = $derived(debug.frame.fn.table(LIVE_INTERVALS).values.some(Boolean));
  const chart = $derived(
    layOutChart({
      frame: debug.frame,
      rows: debug.rows.slice(first, end),
      lanes,
      waitingLanes,
      registers: target?.registers,
      favoured: debug.history?.kin,
    }),
  );
  const peak = $derived(Math.max(6, ...chart.pressure));
  const width = $derived(Math.max(room, stackX + chart.slots.length * pitch));
  const height = $derived(HEADING + debug.scroll.height);

  function onwheel({ deltaY, shiftKey }: WheelEvent): void {
    if (shiftKey) return;
    debug.scroll = scrolledTo(debug.scroll, debug.scroll.top + deltaY, debug.rows.length);
  }
</script>

{#snippet laneName(name: string, x: number)}
  <text class={['lane', { tight: pitch < 22 }]} x={x + pitch / 2} y="30">{name}</text>
{/snippet}

<div class="ranges grow" bind:clientWidth={room}>
  {#if hasRanges}
    <!-- Whatever can be clicked here can be selected in the listing by keyboard. -->
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_mouse_events_have_key_events, a11y_no_noninteractive_element_interactions, a11y_no_noninteractive_tabindex -->
    <div
      class="scroller"
      role="group"
      aria-label="Live ranges"
      tabindex="0"
      {onwheel}
      onclick={({ target }) => debug.select(subjectUnder(target))}
      onmouseover={({ target }) => (hovered = target instanceof Element ? target : undefined)}
      onmouseleave={() => (hovered = undefined)}
    >
      <svg {width} {height} data-chart>
        <pattern
          id="hatch"
          width="4"
          height="4"
          patternUnits="userSpaceOnUse"
          patternTransform="rotate(45)"
        >
          <path class="hatch" d="M1 0v4" />
        </pattern>
        {#each lanes.names as name, lane (name)}
          {#if lane % 2 === 0}<rect
              class="stripe"
              x={registersX + lane * pitch}
              width={pitch}
              {height}
            />{/if}
        {/each}
        <g transform="translate(0 {HEADING + first * ROW_HEIGHT - debug.scroll.top})">
          {#each chart.pressure as live, row (row)}
            <rect
              class="pressure"
              y={row * ROW_HEIGHT}
              width={(PRESSURE * live) / peak}
              height={ROW_HEIGHT}
            />
            <text class="count" x={PRESSURE - 3} y={row * ROW_HEIGHT + 16}>{live || ''}</text>
          {/each}
          {#each chart.calls as { y, clobbered }, at (at)}
            {const crosses = $derived(
              clobbered.map(
                (lane) => `M${registersX + (lane + 0.5) * pitch - 3} ${y - 3}l6 6m0 -6l-6 6`,
              ),
            )}
            <path class="call" d="M{waitingX} {y}H{stackX - GAP}" />
            <path class="clobber" d={crosses.join('')} />
          {/each}
          {#each [chart.fixed, chart.vacated] as boxes, isVacated (isVacated)}
            {#each boxes as { lane, span: [top, bottom] }, at (at)}
              <rect
                class={isVacated ? 'vacated' : 'fixed'}
                x={registersX + lane * pitch + 3}
                y={top}
                width={pitch - 6}
                height={Math.max(2, bottom - top)}
                rx="2"
              />
            {/each}
          {/each}
          {#each chart.bars as bar (bar.reg)}
            {#each bar.lanes as lane, part (part)}
              <Interval
                {bar}
                name={speller.reg(bar.reg)}
                x={(bar.isAssigned ? registersX : waitingX) + lane * pitch + 1.5}
                width={pitch - 3}
                hue={originalOf(debug.frame.fn, bar.reg) % HUES}
                selected={debug.selection === regKey(bar.reg)}
              />
            {/each}
          {/each}
          {#each chart.slots as { index, dots }, lane (index)}
            {const x = $derived(stackX + (lane + 0.5) * pitch)}
            <path class="slot" d="M{x} {dots[0].y}V{dots[dots.length - 1].y}" />
            {#each dots as { y, writes }, at (at)}
              <circle class={['access', { writes }]} cx={x} cy={y} r="3.2" />
            {/each}
          {/each}
        </g>
        <rect class="heading" {width} height={HEADING - 1} />
        <path
          class="rule"
          d="M0 {HEADING - 0.5}H{width}M{registersX - GAP / 2} 0V{height}M{stackX -
            GAP / 2} 0V{height}"
        />
        <text class="group" x="5" y="14">live</text>
        <text class="group" x={waitingX + 2} y="14">unassigned</text>
        {#if chart.hidden > 0}<text class="group" x={waitingX + 2} y="29">
            +{chart.hidden} more
          </text>{/if}
        <text class="group" x={registersX + 2} y="14">registers</text>
        <text class="group" x={stackX + 2} y="14">stack</text>
        {#each lanes.names as name, lane (name)}{@render laneName(
            name,
            registersX + lane * pitch,
          )}{/each}
        {#each chart.slots as { index }, lane (index)}
          {@render laneName(
            frameObjectName(speller, index).replace('%stack.', ''),
            stackX + lane * pitch,
          )}
        {/each}
      </svg>
    </div>
    <Queue {debug} />
    {#if hovered}<Tooltip {debug} anchor={hovered} />{/if}
  {:else}
    <NoRanges {debug} />
  {/if}
</div>

<style>
  .ranges {
    position: relative;
    display: grid;
    overflow: hidden;
  }
  .scroller {
    position: absolute;
    inset: 0 0 46px;
    overflow: auto hidden;
    contain: strict;
    user-select: none;
  }
  svg {
    display: block;
  }
  text {
    fill: var(--ink-soft);
    font: 10px var(--mono);
  }
  .group {
    font: 11px var(--sans);
  }
  .lane {
    fill: var(--code-physical);
    font-size: 11px;
    text-anchor: middle;
  }
  .lane.tight {
    font-size: 8px;
    letter-spacing: -0.4px;
  }
  .count {
    text-anchor: end;
  }
  .heading {
    fill: var(--paper);
  }
  .rule {
    stroke: var(--rule);
  }
  .stripe {
    fill: var(--panel);
  }
  .pressure {
    fill: var(--accent-wash);
    transform: translateY(9px);
  }
  .call {
    stroke: var(--rule-strong);
    stroke-dasharray: 2 3;
  }
  .clobber {
    stroke: var(--removed);
    stroke-width: 1.2;
  }
  .hatch {
    stroke: var(--rule-strong);
    stroke-width: 1.5;
  }
  .fixed {
    fill: url(#hatch);
    stroke: var(--rule-strong);
  }
  .vacated {
    fill: var(--removed-wash);
    stroke: var(--removed);
    stroke-dasharray: 1 2;
  }
  .slot,
  .access {
    fill: var(--paper);
    stroke: var(--hue-5);
    stroke-width: 1.5;
  }
  .writes {
    fill: var(--hue-5);
  }
</style>
