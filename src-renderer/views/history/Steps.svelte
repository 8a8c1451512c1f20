<!-- A list of steps, each a line that goes to it. Without `steps`, it lists them all. -->
<script lang="ts">
  import { lowerBound } from '../../replay/navigation.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import VirtualList from '../../ui/VirtualList.svelte';
  import StepRow from './StepRow.svelte';

  interface Props {
    debug: Debugger;
    steps: readonly number[] | undefined;
    label: string;
  }

  const { debug, steps, label }: Props = $props();
  const { replay } = $derived(debug);
  const count = $derived(steps?.length ?? replay.lastStep + 1);
  const reveal = $derived(steps ? Math.max(0, lowerBound(steps, debug.step + 1) - 1) : debug.step);
  const current = $derived((steps?.[reveal] ?? reveal) === debug.step ? reveal : undefined);
</script>

{#if count === 0}
  <p class="empty">No step passes the filter.</p>
{:else}
  <VirtualList {label} {count} rowHeight={24} {reveal} {current}>
    {#snippet row(index)}
      <StepRow {debug} step={steps?.[index] ?? index} />
    {/snippet}
  </VirtualList>
{/if}
