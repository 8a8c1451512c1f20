<!-- The live range of a virtual register or a stack slot. It slides when it changes lanes. -->
<script lang="ts">
  import type { SubjectKey } from '../../replay/subjects.ts';
  import type { Shape } from './axis.ts';
  import { box, circles, placeLabel } from './paths.ts';

  interface Props {
    bar: Shape;
    look: 'waiting' | 'assigned' | 'gone' | 'slot';
    /** What clicking it selects. */
    subject: SubjectKey | undefined;
    name: string;
    x: number;
    width: number;
    hue: number;
    selected: boolean;
  }

  const { bar, look, subject, name, x, width, hue, selected }: Props = $props();
  const GLYPH = 6;
  const UPRIGHT_HEIGHT = 17;
  const upright = $derived(name.length * GLYPH <= width);
  const labelTop = $derived(placeLabel(bar, upright ? UPRIGHT_HEIGHT : name.length * GLYPH + 8));
</script>

<g
  class={['interval', look, { active: bar.isActive, selected }]}
  style:transform="translateX({x}px)"
  style:--hue="var(--hue-{hue})"
  data-subject={subject}
>
  <path class="spans" d={bar.spans.map((span) => box(0, width, span)).join('')} />
  <path class="dots" d={circles(width / 2, bar.dots, false)} />
  <path class="dots writes" d={circles(width / 2, bar.dots, true)} />
  {#if labelTop !== undefined && upright}
    <text x={width / 2} y={labelTop + 12.5} text-anchor="middle">{name}</text>
  {:else if labelTop !== undefined}
    <text transform="translate({width / 2 - 3.5} {labelTop + 5}) rotate(90)">{name}</text>
  {/if}
</g>

<style>
  g {
    cursor: pointer;
  }
  .active {
    transition: transform 0.18s ease-out;
  }
  .spans {
    fill: color-mix(in srgb, var(--hue) 7%, var(--paper));
    stroke: var(--hue);
    stroke-dasharray: 3 2;
  }
  .assigned .spans {
    fill: color-mix(in srgb, var(--hue) 26%, var(--paper));
    stroke-dasharray: none;
  }
  .slot .spans {
    stroke-dasharray: none;
  }
  .active .spans {
    fill: color-mix(in srgb, var(--hue) 20%, var(--paper));
    stroke-width: 2.2;
  }
  .active.assigned .spans {
    fill: color-mix(in srgb, var(--hue) 42%, var(--paper));
  }
  .gone .spans {
    fill: var(--removed-wash);
    stroke: var(--removed);
    stroke-dasharray: 1 2;
    stroke-width: 1;
  }
  .gone text {
    fill: var(--removed);
    text-decoration: line-through;
  }
  .selected .spans {
    stroke: var(--ink);
    stroke-width: 1.8;
  }
  .dots {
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
