<!-- Live ranges beside the rows of the listing: the unassigned, a lane per register, the stack. -->
<script lang="ts">
  import type { CurveName } from '../../../src-core/session/saved-view.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { visibleRange } from '../../ui/scrolling.ts';
  import Passes from '../history/Passes.svelte';
  import { layOutChart } from './chart.ts';
  import ChartView from './ChartView.svelte';
  import { columnsFor, waitingLanesFor } from './columns.ts';
  import { registerLanes } from './lanes.ts';
  import NoRanges from './NoRanges.svelte';
  import Queue from './Queue.svelte';

  /** `curve` is for the list of passes, which fills the pane outside allocation. */
  const { debug, curve }: { debug: Debugger; curve: CurveName } = $props();
  const { index, target } = $derived(debug.replay);
  const lanes = $derived(registerLanes(index.assignedRegisters, target?.registers));

  let room = $state(0);
  const waitingLanes = $derived(waitingLanesFor(room, lanes.names.length));
  const [first, end] = $derived(visibleRange(debug.scroll, debug.rows.length));
  const hasRanges = $derived(index.intervalCounts[debug.step] > 0);
  const codeStep = $derived(index.codeSteps[debug.step]);
  const slotRanges = $derived.by(() => {
    void codeStep;
    return index.stackSlots.ranges(debug.replay.timeline.fn);
  });
  const chart = $derived(
    layOutChart({
      frame: debug.frame,
      rows: debug.rows.slice(first, end),
      slotRanges,
      lanes,
      waitingLanes,
      registers: target?.registers,
      favoured: debug.history?.kin,
    }),
  );
  const columns = $derived(columnsFor(room, lanes.names.length, chart));
</script>

<div class="ranges grow" bind:clientWidth={room}>
  {#if hasRanges}
    <ChartView {debug} {chart} {columns} {room} laneNames={lanes.names} />
    <Queue {debug} {room} />
  {:else}
    <div class="pane"><NoRanges {debug} /><Passes {debug} {curve} /></div>
  {/if}
</div>

<style>
  .ranges {
    position: relative;
    overflow: hidden;
  }
</style>
