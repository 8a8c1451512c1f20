<!-- One virtual register's live range. It slides when it changes lanes. -->
<script lang="ts">
  import { regKey } from '../../replay/subjects.ts';
  import type { Bar } from './chart.ts';

  interface Props {
    bar: Bar;
    name: string;
    x: number;
    width: number;
    hue: number;
    selected: boolean;
  }

  const { bar, name, x, width, hue, selected }: Props = $props();
  const GLYPH = 6;
  const upright = $derived(name.length * GLYPH <= width);
  /** The name goes under the start of the first segment that has room for it. */
  const labelTop = $derived.by(() => {
    const room = upright ? 17 : name.length * GLYPH + 8;
    const span = bar.spans.find(([top, bottom]) => bottom - Math.max(top, 0) >= room);
    return span && Math.max(span[0], 0);
  });
</script>

<g
  class={[
    'interval',
    { assigned: bar.isAssigned, active: bar.isActive, gone: bar.isGone, selected },
  ]}
  style:transform="translateX({x}px)"
  style:--hue="var(--hue-{hue})"
  data-subject={regKey(bar.reg)}
>
  {#each bar.spans as [top, bottom], index (index)}
    <rect y={top} {width} height={Math.max(2, bottom - top)} rx="3" />
  {/each}
  {#each bar.dots as { y, writes }, index (index)}
    <circle cx={upright ? width / 2 : width} cy={y} r="2.6" class={{ writes }} />
  {/each}
  {#if labelTop !== undefined && upright}
    <text x={width / 2} y={labelTop + 12.5} text-anchor="middle">{name}</text>
  {:else if labelTop !== undefined}
    <text transform="translate({width / 2 - 3.5} {labelTop + 4}) rotate(90)">{name}</text>
  {/if}
</g>

<style>
  g {
    cursor: pointer;
    transition: transform 0.18s ease-out;
  }
  rect {
    fill: color-mix(in srgb, var(--hue) 7%, var(--paper));
    stroke: var(--hue);
    stroke-dasharray: 3 2;
  }
  .assigned rect {
    fill: color-mix(in srgb, var(--hue) 26%, var(--paper));
    stroke-dasharray: none;
  }
  .active rect {
    fill: color-mix(in srgb, var(--hue) 20%, var(--paper));
    stroke-width: 2.2;
  }
  .active.assigned rect {
    fill: color-mix(in srgb, var(--hue) 42%, var(--paper));
  }
  .gone rect {
    fill: var(--removed-wash);
    stroke: var(--removed);
    stroke-dasharray: 1 2;
    stroke-width: 1;
  }
  .gone text {
    fill: var(--removed);
    text-decoration: line-through;
  }
  .selected rect {
    stroke: var(--ink);
    stroke-width: 1.8;
  }
  circle {
    fill: var(--paper);
    stroke: var(--hue);
    stroke-width: 1.3;
  }
  .writes {
    fill: var(--hue);
  }
  text {
    fill: var(--ink);
    font: 10px var(--mono);
  }
</style>
