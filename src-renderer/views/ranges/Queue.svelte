<!-- The head of the allocator's queue, and the key to the chart's marks. -->
<script lang="ts">
  import { regKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { grouped } from '../../ui/format.ts';
  import SubjectChip from '../../ui/SubjectChip.svelte';
  import { queueHead } from './queue-head.ts';

  const { debug, room }: { debug: Debugger; room: number } = $props();
  const [MOST_SHOWN, CHIP_WIDTH, WORDS_WIDTH] = [4, 58, 110];
  const shown = $derived(
    Math.max(1, Math.min(MOST_SHOWN, Math.floor((room - WORDS_WIDTH) / CHIP_WIDTH))),
  );
  const { head, length } = $derived(queueHead(debug.frame.fn, shown));
</script>

<div class="foot">
  <p class="row">
    <span class="soft">Queue</span>
    {#each head as reg, index (index)}
      <SubjectChip {debug} subject={regKey(reg)} isBare />
    {:else}
      <span class="soft">is empty</span>
    {/each}
    {#if length > shown}<span class="soft">+{grouped(length - shown)}</span>{/if}
  </p>
  <p class="soft clip key">● written &ensp;○ read &ensp;× clobbered &ensp;▨ fixed use</p>
</div>

<style>
  .foot {
    position: absolute;
    inset: auto 0 0;
  }
  .key {
    font-size: 11px;
  }
</style>
