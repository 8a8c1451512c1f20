<!-- A register's split family as a tree, each member with where it stands at this step. -->
<script lang="ts">
  import * as tables from '../../../src-core/analysis/intervals/tables.ts';
  import { ASSIGNMENTS } from '../../../src-core/mir/tables.ts';
  import { familyOf } from '../../replay/history.ts';
  import { subjectOfKey, type SubjectKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { rounded } from '../../ui/format.ts';
  import SubjectChip from '../../ui/SubjectChip.svelte';

  const { debug, member }: { debug: Debugger; member: SubjectKey } = $props();
  const SHOWN = 40;
  const { index, timeline } = $derived(debug.replay);
  const family = $derived(familyOf(member, index));

  function standing(key: SubjectKey): string {
    const { fn, step } = debug.frame;
    const { id } = subjectOfKey(key);
    if (index.madeAt(key) > step.number) return `made at step ${index.madeAt(key)}`;
    const home = fn.table(ASSIGNMENTS).get(id);
    const weight = fn.table(tables.SPILL_WEIGHTS).get(id);
    const last = index.touches.of(key).findLast((each) => each <= step.number) ?? 0;
    const waiting = fn.table(tables.QUEUE).get(id) !== undefined;
    const state = home
      ? `in $${home}`
      : waiting
        ? 'waiting'
        : `${timeline.kind(last)} at step ${last}`;
    return weight === undefined ? state : `${state} · weight ${rounded(weight)}`;
  }
</script>

{#if family.length > 1}
  <h3>Split family</h3>
  <ul aria-label="Split family">
    {#each family.slice(0, SHOWN) as { key, depth } (key)}
      <li class="row" style:padding-left="{Math.max(0, Math.min(depth, 12) - 1) * 14}px">
        {#if depth > 0}<span class="soft mono" aria-hidden="true">└</span>{/if}
        <SubjectChip {debug} subject={key} />
        <span class="soft clip">{standing(key)}</span>
      </li>
    {/each}
    {#if family.length > SHOWN}<li class="soft">and {family.length - SHOWN} more</li>{/if}
  </ul>
{/if}

<style>
  li {
    height: 24px;
  }
</style>
