<!-- The app's icons, drawn on a grid of 16. -->
<script lang="ts" module>
  const PATHS = {
    first: 'M4 3.5v9M11.5 3.5 7 8l4.5 4.5',
    last: 'M12 3.5v9M4.5 3.5 9 8l-4.5 4.5',
    previous: 'M10 3.5 5.5 8l4.5 4.5',
    next: 'M6 3.5 10.5 8 6 12.5',
    up: 'M3.5 10 8 5.5l4.5 4.5',
    down: 'M3.5 6 8 10.5 12.5 6',
    play: 'M5 3.2v9.6L12.5 8z',
    rewind: 'M11 3.2v9.6L3.5 8z',
    pause: 'M5.5 3.5v9M10.5 3.5v9',
    bookmark: 'M4.5 2.5h7v11L8 11l-3.5 2.5z',
    search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3l3.2 3.2',
    close: 'M4 4l8 8M12 4l-8 8',
    sidebar: 'M2.5 3h11v10h-11zM6 3v10',
    eye: 'M1.5 8S4 3.8 8 3.8 14.5 8 14.5 8 12 12.2 8 12.2 1.5 8 1.5 8zM8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z',
    target: 'M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM8 1.5v4M8 10.5v4M1.5 8h4M10.5 8h4',
    diff: 'M8 2v6M5 5h6M5 12h6',
    plus: 'M8 3.5v9M3.5 8h9',
    minus: 'M3.5 8h9',
    fit: 'M2.5 4v8M13.5 4v8M5 8h6',
    check: 'M3.5 8.5 6.5 11.5 12.5 4.5',
    alert: 'M8 2.5 14 13H2zM8 6.5v3M8 11.2v.1',
    folder: 'M2 4h4l1.5 1.5H14V13H2z',
    paste: 'M5.5 3.5h-2v10h9v-10h-2M5.5 2.5h5v2h-5z',
    terminal: 'M2 3h12v10H2zM4.5 6l2 2-2 2M8.5 10.5h3',
    keys: 'M1.5 4h13v8h-13zM4.5 6.8v.1M7 6.8v.1M9.3 6.8v.1M11.6 6.8v.1M5 9.5h6',
  } as const;

  export type IconName = keyof typeof PATHS;
</script>

<script lang="ts">
  const { name, filled = false }: { name: IconName; filled?: boolean } = $props();
</script>

<svg viewBox="0 0 16 16" aria-hidden="true" class={{ filled }}><path d={PATHS[name]} /></svg>

<style>
  svg {
    flex: none;
    width: 15px;
    height: 15px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.4;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .filled {
    fill: currentColor;
  }
</style>
