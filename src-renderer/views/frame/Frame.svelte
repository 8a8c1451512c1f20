<!-- The stack frame at this step: its objects, from high addresses to low once they have offsets. -->
<script lang="ts">
  import { SPILL_SLOTS } from '../../../src-core/analysis/intervals/tables.ts';
  import { describeValues, nameList } from '../../../src-core/explain/values.ts';
  import { frameObjectName } from '../../../src-core/mir/printer/spelling.ts';
  import { FRAME_INFO, FRAME_OBJECTS, type FrameObject } from '../../../src-core/mir/tables.ts';
  import type { VirtReg } from '../../../src-core/model/register.ts';
  import { instrKey, regKey, type SubjectKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { counted, grouped } from '../../ui/format.ts';
  import SubjectChip from '../../ui/SubjectChip.svelte';
  import VirtualList from '../../ui/VirtualList.svelte';

  const { debug }: { debug: Debugger } = $props();
  const OWNERS_SHOWN = 3;
  const HUES = { fixed: 7, local: 0, spill: 5, saved: 6, 'variable-sized': 3 };
  const { frame } = $derived(debug);
  const height = ({ offset }: FrameObject): number => offset ?? -Number.MAX_SAFE_INTEGER;
  const objects = $derived(
    frame.fn
      .table(FRAME_OBJECTS)
      .entries()
      .sort(([, a], [, b]) => height(b) - height(a)),
  );
  const stackSize = $derived(frame.fn.table(FRAME_INFO).get(0)?.stackSize);
  /** Until LLVM lowers a frame, it gives 0 for its size and for every offset. */
  const isLowered = $derived.by(() => {
    const placed = objects.filter(([, { kind }]) => kind !== 'fixed');
    return !!stackSize || placed.length === 0 || placed.some(([, { offset }]) => offset);
  });
  const spilled = $derived(frame.fn.table(SPILL_SLOTS).entries());
  const changed = $derived(
    frame.changes.entries
      .filter(({ table }) => table.name === FRAME_OBJECTS.name)
      .map(({ key }) => key),
  );

  const { values, slot: picked } = $derived(debug.annotations);
  const codeStep = $derived(debug.replay.index.codeSteps[debug.step]);

  /** Its variables, or else the expression of a temporary. */
  function contentsOf(index: number): string {
    if (!values) return '';
    void codeStep;
    const accesses = values.variables.accessesTo(index);
    const names = nameList(values.variables.ofSlot(index, accesses));
    const held = accesses.find(({ loads }) => loads)?.values ?? [];
    return names || (describeValues(values.variables, held)?.text ?? '');
  }

  function ownersOf(index: number, { alloca }: FrameObject): SubjectKey[] {
    if (alloca !== undefined) return [instrKey(alloca)];
    // Once the registers are gone, slots are shared and numbered anew, and the table is out of date.
    if (frame.fn.has('no-vregs')) return [];
    return spilled.filter(([, slot]) => slot === index).map(([reg]) => regKey(reg as VirtReg));
  }
</script>

{#if objects.length === 0}
  <p class="empty">
    The frame holds nothing at this step{stackSize
      ? `, and takes ${counted(stackSize, 'byte')}`
      : ''}.
  </p>
{:else}
  <p class="padded soft">
    {counted(objects.length, 'object')}.
    {stackSize === undefined || !isLowered
      ? 'Offsets come with frame lowering.'
      : `The frame takes ${counted(stackSize, 'byte')}; offsets are from sp before the call.`}
  </p>
  <VirtualList
    label="Frame objects"
    count={objects.length}
    rowHeight={30}
    reveal={objects.findIndex(([index]) =>
      changed.length > 0 ? changed.includes(index) : index === picked,
    )}
  >
    {#snippet row(position)}
      {const [index, object] = $derived(objects[position])}
      {const contents = $derived(contentsOf(index))}
      <div class="row">
        <span class="offset mono soft">{object.offset ?? '?'}</span>
        <div
          class={[
            'row grow object',
            { changed: changed.includes(index), picked: index === picked },
          ]}
          style:--hue="var(--hue-{object.savedRegister ? HUES.saved : HUES[object.kind]})"
        >
          <span class="mono name">
            {changed.includes(index) ? '~ ' : ''}{frameObjectName(debug.replay.speller, index)}
          </span>
          {#if contents}
            <span class="mono clip contents" title="{object.kind}: {contents}">{contents}</span>
          {:else}
            <span class="soft clip">
              {object.savedRegister ? `saves $${object.savedRegister}` : object.kind}
            </span>
          {/if}
          <span class="row owners">
            {#each ownersOf(index, object).slice(0, OWNERS_SHOWN) as subject (subject)}<SubjectChip
                {debug}
                {subject}
                isBare
              />{/each}
          </span>
          <span class="soft size" title="Aligned to {counted(object.alignment, 'byte')}">
            {grouped(object.size)} B
          </span>
        </div>
      </div>
    {/snippet}
  </VirtualList>
{/if}

<style>
  .offset {
    width: 6ch;
    text-align: right;
  }
  .object {
    height: 28px;
    margin-right: 12px;
    padding: 0 8px;
    border: 1px solid var(--rule);
    border-left: 4px solid var(--hue);
    border-radius: 3px;
    background: var(--panel);
  }
  .changed {
    background: var(--changed-wash);
  }
  /* A chip that does not fit wraps out of sight, rather than shrink to nothing. */
  .owners {
    flex: 1 1 0;
    flex-wrap: wrap;
    height: 20px;
    overflow: hidden;
  }
  .owners::before {
    height: 20px;
    content: '';
  }
  .picked {
    outline: 1px solid var(--accent);
  }
  .contents {
    color: var(--code-variable);
  }
  .name,
  .size {
    white-space: nowrap;
  }
</style>
