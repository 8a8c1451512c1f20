<!-- Shapes on a canvas. It lies still in the corner of the nearest `.sheet`, under whatever scrolls there. -->
<script lang="ts">
  import type { HTMLCanvasAttributes } from 'svelte/elements';
  import { on } from 'svelte/events';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { Point } from '../graph/layout/drawing.ts';
  import { currentPalette } from './theme.svelte.ts';
  import type { Shape } from './picture.ts';
  import { Surface } from './surface.ts';

  interface Props extends HTMLCanvasAttributes {
    shapes: readonly Shape[];
    /** On the screen. */
    width: number;
    height: number;
    /** The point of the shapes that is in the top left corner. */
    corner: Point;
    /** Without it, text is fitted to the pixels as the page's is. */
    scale?: number;
  }

  const { shapes, width, height, corner, scale, children, ...rest }: Props = $props();
  const density = $derived(devicePixelRatio.current ?? 1);
  const [columns, rows] = $derived([width, height].map((side) => Math.round(side * density)));

  let surface: Surface | undefined;

  function paint(canvas: HTMLCanvasElement): void {
    const zoom = (scale ?? 1) * density;
    const [left, top] = [Math.round(corner.x * zoom), Math.round(corner.y * zoom)];
    const [fitsText, palette] = [scale === undefined, currentPalette()];
    surface ??= new Surface(canvas);
    surface.show(shapes, { columns, rows, left, top, zoom, fitsText, palette });
  }

  /** The browser has dropped the pixels, as when its graphics process ends. */
  function repaint(canvas: HTMLCanvasElement): void {
    surface = undefined;
    paint(canvas);
  }
</script>

<canvas
  {...rest}
  style:width="{columns / density}px"
  style:height="{rows / density}px"
  {@attach paint}
  {@attach (canvas) => on(canvas, 'contextrestored', () => repaint(canvas))}
>
  {@render children?.()}
</canvas>

<style>
  canvas {
    position: absolute;
    top: 0;
    left: 0;
    z-index: -1;
  }
</style>
