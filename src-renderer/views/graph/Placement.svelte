<!-- The chain that block placement is growing, and its work list. -->
<script lang="ts">
  import type { PlacementState } from '../../../src-core/mir/placement-tables.ts';
  import type { BlockId } from '../../../src-core/model/block.ts';
  import { blockKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import SubjectChip from '../../ui/SubjectChip.svelte';

  const { debug, placement }: { debug: Debugger; placement: PlacementState } = $props();
  const SHOWN = 3;
  const { filter, chains, workList } = $derived(placement);
  const growing = $derived(chains.find(({ role }) => role === 'growing')?.blocks ?? []);
</script>

{#snippet chips(blocks: readonly BlockId[])}
  {#each blocks as id, index (index)}<SubjectChip {debug} subject={blockKey(id)} />{/each}
{/snippet}

<div class="foot">
  <p class="row">
    <span class="soft">
      {filter.header === undefined
        ? 'Function'
        : `Loop of ${debug.replay.speller.block(filter.header)}`}
      {growing.length > SHOWN ? '…' : ''}
    </span>
    {@render chips(growing.slice(-SHOWN))}
  </p>
  <p class="row">
    <span class="soft">Work list{workList.length === 0 ? ' is empty' : ''}</span>
    {@render chips(workList.slice(0, SHOWN))}
    {#if workList.length > SHOWN}<span class="soft">+{workList.length - SHOWN}</span>{/if}
  </p>
</div>
