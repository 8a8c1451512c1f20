<!-- One function in two sessions, stepped together a pass at a time. It opens where they part. -->
<script lang="ts">
  import { essentialLines } from '../../../src-core/analysis/comparison/canonical.ts';
  import { pairStates } from '../../../src-core/analysis/comparison/line-pairs.ts';
  import {
    compareCurves,
    type ComparedMeasure,
    type Side,
  } from '../../../src-core/analysis/comparison/parting.ts';
  import { machineFrom } from '../../../src-core/machine/machine.ts';
  import { opcodeResolver } from '../../../src-core/mir/opcodes.ts';
  import type { ComparedTimeline } from '../../../src-core/session/host/build-powers.ts';
  import { COUNTED } from '../../../src-core/session/reports/comparison.ts';
  import { Timeline } from '../../../src-core/timeline/timeline.ts';
  import { counted } from '../../ui/format.ts';
  import VirtualList from '../../ui/VirtualList.svelte';
  import ComparedLine from './ComparedLine.svelte';
  import Curves from './Curves.svelte';

  interface Props {
    before: ComparedTimeline;
    after: ComparedTimeline;
    acrossReleases: boolean;
    by: ComparedMeasure;
    rival: string;
    /** Asks for this step of the window's own session. */
    onvisit: (step: number) => void;
  }

  const { before, after, acrossReleases, by, rival, onvisit }: Props = $props();

  function sideOf({ recording, machine: description }: ComparedTimeline): Side {
    const machine = description && machineFrom(description);
    return { timeline: new Timeline(recording, opcodeResolver(machine)), machine, acrossReleases };
  }

  const [left, right] = $derived([sideOf(before), sideOf(after)]);
  const curves = $derived(compareCurves(left, right, by));
  const parting = $derived(curves.parting ?? curves.stops.length - 1);
  let at = $derived(parting);
  const stop = $derived(curves.stops[at]);
  const pairs = $derived.by(() => {
    const lefts = essentialLines(left.timeline.seek(stop.left), left);
    const rights = essentialLines(right.timeline.seek(stop.right), right);
    const unaligned = { length: Math.max(lefts.length, rights.length) };
    return (
      pairStates(lefts, rights, Infinity) ??
      Array.from(unaligned, (_, line) => ({
        left: lefts.at(line),
        right: rights.at(line),
        differs: false,
      }))
    );
  });
  const firstChange = $derived(
    Math.max(
      0,
      pairs.findIndex((pair) => pair?.differs),
    ),
  );
</script>

{#snippet heading(name: string, hue: string, step: number, count: number)}
  <h3 class="row {hue}">
    <span class="swatch"></span>
    <span class="clip">{name}: {counted(count, COUNTED[by])} at step {step}</span>
  </h3>
{/snippet}

<div class="pane">
  <div class="row padded">
    <p class="grow">
      They part at <button type="button" class="link mono" onclick={() => (at = parting)}>
        {curves.pass}
      </button>, and stay apart.
    </p>
    <p class="soft">
      {at === 0 ? 'The input' : 'After'} <span class="mono">{at === 0 ? '' : stop.pass}</span>
    </p>
    <button type="button" class="button" onclick={() => onvisit(stop.left)}>Go to this step</button>
  </div>
  <Curves {curves} {parting} bind:at />
  <div class="sides heads">
    {@render heading('This session', 'hue-0', stop.left, curves.left[at])}
    {@render heading(rival, 'hue-3', stop.right, curves.right[at])}
  </div>
  <VirtualList label="The two states" count={pairs.length} rowHeight={18} reveal={firstChange}>
    {#snippet row(index)}
      {const pair = $derived(pairs[index])}
      <div class="sides">
        <ComparedLine text={pair?.left} sign={!!pair?.differs && '−'} />
        <ComparedLine text={pair?.right} sign={!!pair?.differs && '+'} />
      </div>
    {/snippet}
  </VirtualList>
</div>

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    column-gap: 12px;
    padding-inline: 12px;
  }
  .heads {
    padding-block: 5px;
    border-block: 1px solid var(--rule);
    background: var(--panel);
  }
  .swatch {
    flex: none;
    width: 14px;
    height: 3px;
    background: var(--hue);
  }
</style>
