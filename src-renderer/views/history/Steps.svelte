<!-- A list of steps, each a line that goes to it. Without `steps`, it lists them all. -->
<script lang="ts">
  import { lowerBound } from '../../replay/navigation.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import Kind from '../../ui/Kind.svelte';
  import VirtualList from '../../ui/VirtualList.svelte';

  interface Props {
    debug: Debugger;
    steps: readonly number[] | undefined;
    label: string;
  }

  const { debug, steps, label }: Props = $props();
  const { replay } = $derived(debug);
  const count = $derived(steps?.length ?? replay.lastStep + 1);
  const reveal = $derived(steps ? Math.max(0, lowerBound(steps, debug.step + 1) - 1) : debug.step);
</script>

{#if count === 0}
  <p class="empty">No step passes the filter.</p>
{:else}
  <VirtualList {label} {count} rowHeight={24} {reveal}>
    {#snippet row(index)}
      {const step = $derived(steps?.[index] ?? index)}
      {const summary = $derived(replay.summary(step))}
      <button
        class={['row entry', { soft: step > debug.step }]}
        aria-current={step === debug.step ? 'step' : undefined}
        title={summary}
        onclick={() => debug.jump(step)}
      >
        <span class="number figure soft" style:width="{String(replay.lastStep).length}ch">
          {step}
        </span>
        <Kind kind={replay.timeline.kind(step)} />
        <span class="clip">{summary}</span>
      </button>
    {/snippet}
  </VirtualList>
{/if}

<style>
  .number {
    flex: none;
    text-align: right;
  }
</style>
