<!-- What one execution did: its events, the memory it wrote, and how it ended. -->
<script lang="ts" module>
  import type { RunReport } from '../../../src-core/exec/report.ts';

  export function linesOf({ events, memory, ending, result, cause }: RunReport): string[] {
    return [
      ...events.map(({ text }) => text),
      ...memory.map(({ address, bytes }) => `[${address}] = ${bytes}`),
      [ending, result, cause && `(${cause})`].filter(Boolean).join(' '),
    ];
  }
</script>

<script lang="ts">
  const { title, report, other }: { title: string; report: RunReport; other?: RunReport } =
    $props();
  const SHOWN = 60;
  const lines = $derived(linesOf(report));
  const others = $derived(other && linesOf(other));
</script>

<div class="grow">
  <h3>{title}</h3>
  <ol class="mono" aria-label={title}>
    {#each lines.slice(0, SHOWN) as line, index (index)}
      {const differs = $derived(others && others[index] !== line)}
      <li class={{ differs }}>{differs ? '≠ ' : ''}{line}</li>
    {/each}
    {#if lines.length > SHOWN}<li class="soft">… {lines.at(-1)}</li>{/if}
  </ol>
</div>

<style>
  li {
    padding: 1px 4px;
    border-bottom: 1px solid var(--rule);
    font-size: 11px;
    overflow-wrap: anywhere;
  }
  .differs {
    background: var(--changed-wash);
  }
</style>
