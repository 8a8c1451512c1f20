<!-- Says why there is no chart at this step, and offers the way to one. -->
<script lang="ts">
  import type { Debugger } from '../../state/debugger.svelte.ts';

  const { debug }: { debug: Debugger } = $props();
  const { timeline, index } = $derived(debug.replay);
  const greedy = $derived(timeline.passes.findLast(({ name }) => name === 'greedy'));
  const isLater = $derived(debug.step > (index.firstIntervalStep ?? Infinity));
  const destination = $derived(
    (isLater ? greedy?.lastStep : greedy?.firstStep) ?? index.firstIntervalStep,
  );
</script>

<div class="empty stack">
  {#if index.firstIntervalStep === undefined}
    <p>This timeline has no register allocation, so it has no live ranges.</p>
  {:else}
    <p>
      Live ranges are shown during register allocation, which {isLater
        ? 'is over'
        : 'is yet to come'}.
    </p>
    <p>
      <button class="button" onclick={() => debug.jump(destination)}>
        Go to the {isLater ? 'end' : 'start'} of allocation
      </button>
    </p>
  {/if}
</div>
