<!-- Draws a laid-out chart of live ranges, under a heading that names its lanes. -->
<script lang="ts">
  import { frameObjectName } from '../../../src-core/mir/printer/spelling.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { ROW_HEIGHT } from '../../ui/scrolling.ts';
  import type { Chart } from './chart.ts';
  import { GAP, laneX, PRESSURE_WIDTH, type Columns } from './columns.ts';
  import { figuresOf } from './figures.ts';
  import Intervals from './Intervals.svelte';
  import { box, cross, histogram } from './paths.ts';

  interface Props {
    debug: Debugger;
    chart: Chart;
    columns: Columns;
    laneNames: readonly string[];
  }

  const { debug, chart, columns, laneNames }: Props = $props();
  const HEADING = 36;
  const { speller } = $derived(debug.replay);
  const { pitch, shown, waiting, registers, stack, width } = $derived(columns);
  const height = $derived(HEADING + debug.scroll.height);
  const peak = $derived(Math.max(6, ...chart.pressure));
  /** A count is written where it changes. */
  const counts = $derived(
    chart.pressure.flatMap((live, row) =>
      live > 0 && live !== chart.pressure[row - 1] ? { live, row } : [],
    ),
  );

  const brief = (name: string): string => {
    const short = pitch < 28 ? name.replace(/^([xyz])mm/, '$1').replace('eflags', 'fl') : name;
    return pitch < 16 ? short.replace(/^[rx](?=\d\d|[a-z]{2}$)/, '') : short;
  };
  const slotNames = $derived([
    ...chart.slots.map(({ index }) => frameObjectName(speller, index).replace('%stack.', '')),
    ...(chart.hiddenSlots > 0 ? [`+${chart.hiddenSlots}`] : []),
  ]);
  const headings = $derived([
    ...shown.map((lane) => ({ name: brief(laneNames[lane]), x: laneX(columns, lane) })),
    ...slotNames.map((name, column) => ({ name, x: stack + column * pitch })),
  ]);
  const isTight = $derived(
    [...laneNames.map(brief), ...slotNames].some(({ length }) => pitch < 7 * length + 3),
  );

  const boxes = (list: Chart['fixed']): string =>
    list.map(({ lane, span }) => box(laneX(columns, lane) + 3, pitch - 6, span)).join('');
  const clobbers = ({ y, clobbered }: Chart['calls'][number]): string[] =>
    clobbered
      .filter((lane) => shown.includes(lane))
      .map((lane) => cross(laneX(columns, lane) + pitch / 2, y));
  const stripe = (column: number): string =>
    `M${registers + column * pitch} 0h${pitch}V${height}h${-pitch}z`;
</script>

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
  <path class="stripe" d={shown.map((_, column) => (column % 2 ? '' : stripe(column))).join('')} />
  <g transform="translate(0 {HEADING - (debug.scroll.top % ROW_HEIGHT)})">
    <path
      class="selection"
      d={chart.selectedRows
        .map((row) => `M0 ${row * ROW_HEIGHT}h${width}v${ROW_HEIGHT}H0z`)
        .join('')}
    />
    <path class="pressure" d={histogram(chart.pressure, PRESSURE_WIDTH / peak)} />
    <text class="count">
      {#each counts as { live, row }, index (index)}
        <tspan x={PRESSURE_WIDTH - 3} y={(row + 1.2) * ROW_HEIGHT}>{live}</tspan>
      {/each}
    </text>
    <path class="call" d={chart.calls.map(({ y }) => `M${waiting} ${y}H${stack - GAP}`).join('')} />
    <path class="fixed" d={boxes(chart.fixed)} />
    <path class="vacated" d={boxes(chart.vacated)} />
    <path class="clobber" d={chart.calls.flatMap(clobbers).join('')} />
    <Intervals
      figures={figuresOf(chart, columns, speller, debug.annotations.values)}
      {pitch}
      selection={debug.selection}
    />
  </g>
  <rect class="heading" {width} height={HEADING - 1} />
  <path
    class="rule"
    d="M0 {HEADING - 0.5}H{width}M{registers - GAP / 2} 0V{height}M{stack - GAP / 2} 0V{height}"
  />
  <text class="group" x="5" y="14">live</text>
  <text class="group" x={waiting + 2} y="14">
    {registers - waiting > 68 ? 'unassigned' : 'waiting'}
  </text>
  <text class="group" x={waiting + 2} y="29">
    {chart.hidden > 0 ? `+${chart.hidden} more` : ''}
  </text>
  <text class="group" x={registers + 2} y="14">
    {shown.length === laneNames.length
      ? 'registers'
      : stack - registers > 120
        ? 'registers in use here'
        : 'in use here'}
  </text>
  <text class="group" x={stack + 2} y="14">stack</text>
  <text class={['lane', { tight: isTight }]}>
    {#each headings as { name, x }, column (column)}
      <tspan x={x + pitch / 2} y="30">{name}</tspan>
    {/each}
  </text>
</svg>

<style>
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
  .selection,
  .pressure {
    fill: var(--accent-wash);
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
</style>
